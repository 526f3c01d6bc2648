package dev.crossfade.patch.namenode;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;

/** Reaches members of the NameNode's classes that the compiler keeps from advice. */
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

  static void clear(Class<?> type, Object owner, String name) throws IOException {
    try {
      Field field = type.getDeclaredField(name);
      field.setAccessible(true);
      field.set(owner, null);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot clear " + type.getName() + "." + name, e);
    }
  }
}
