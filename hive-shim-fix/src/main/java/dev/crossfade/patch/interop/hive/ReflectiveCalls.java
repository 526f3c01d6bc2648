package dev.crossfade.patch.interop.hive;

import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Calls what has the same name in every release, but not the same linkage. */
final class ReflectiveCalls {
  private ReflectiveCalls() {}

  /** The method may be static, or an interface's. */
  static Object get(Object target, String getter) throws ReflectiveOperationException {
    return target.getClass().getMethod(getter).invoke(target);
  }

  static @Nullable Method find(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException absent) {
      return null;
    }
  }
}
