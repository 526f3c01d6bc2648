package dev.crossfade.patch.namenode;

import java.io.IOException;
import java.lang.reflect.Method;

/** Calls getters that only the NameNode's package sees, which the compiler keeps from advice. */
final class Internals {
  private Internals() {}

  static Object get(Class<?> type, Object owner, String getter) throws IOException {
    try {
      Method method = type.getDeclaredMethod(getter);
      method.setAccessible(true);
      return method.invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot call " + type.getName() + "." + getter, e);
    }
  }
}
