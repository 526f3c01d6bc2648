package dev.crossfade.patch.common;

import java.io.IOException;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Reaches members of Hadoop's classes that the compiler keeps from advice. */
public final class PrivateMembers {
  private PrivateMembers() {}

  public static Object get(Class<?> type, Object owner, String getter) throws IOException {
    try {
      Method method = type.getDeclaredMethod(getter);
      method.setAccessible(true);
      return method.invoke(owner);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot call " + type.getName() + "." + getter, e);
    }
  }

  /** Calls the method that has this name and this many parameters. */
  public static @Nullable Object call(
      Class<?> type, @Nullable Object owner, String name, Object... arguments) throws IOException {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals(name) && method.getParameterCount() == arguments.length) {
        return invoke(method, owner, arguments);
      }
    }
    throw new IOException("Cannot find " + type.getName() + "." + name);
  }

  private static @Nullable Object invoke(Method method, @Nullable Object owner, Object[] arguments)
      throws IOException {
    try {
      method.setAccessible(true);
      return method.invoke(owner, arguments);
    } catch (IllegalAccessException | InvocationTargetException e) {
      if (e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw new IOException("Cannot call " + method + ": " + e.getCause(), e);
    }
  }

  /** Reads a field that the owner's own class declares. */
  public static Object fieldOf(Object owner, String name) throws IOException {
    return read(owner.getClass(), owner, name);
  }

  public static Object read(Class<?> type, Object owner, String name) throws IOException {
    try {
      return field(type, name).get(owner);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot read " + type.getName() + "." + name, e);
    }
  }

  public static void write(Class<?> type, Object owner, String name, @Nullable Object value)
      throws IOException {
    try {
      field(type, name).set(owner, value);
    } catch (ReflectiveOperationException e) {
      throw new IOException("Cannot write " + type.getName() + "." + name, e);
    }
  }

  private static Field field(Class<?> type, String name) throws NoSuchFieldException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field;
  }
}
