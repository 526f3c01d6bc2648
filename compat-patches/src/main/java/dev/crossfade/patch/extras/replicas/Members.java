package dev.crossfade.patch.extras.replicas;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the block manager's members by name, as most are private to their package, and the class
 * of a block differs between releases. It is used for millions of blocks, so it remembers each.
 */
final class Members {
  private static @Nullable Map<Class<?>, Map<String, Optional<AccessibleObject>>> found;

  private Members() {}

  /** Whether it has such a field, or such a method without parameters. */
  static boolean has(Object owner, String name) {
    return find(owner.getClass(), name, new Object[0]).isPresent();
  }

  /** Like {@link #call}, for a member that is never null. */
  static Object get(Object owner, String name, Object... arguments) throws IOException {
    return requireNonNull(call(owner, name, arguments), name);
  }

  /** Calls a method, or reads a field. Each name must always be used for the same overload. */
  static @Nullable Object call(Object owner, String name, Object... arguments) throws IOException {
    AccessibleObject member = find(owner.getClass(), name, arguments).orElse(null);
    if (member == null) {
      throw new IOException("this build's " + owner.getClass().getName() + " has no " + name);
    }
    try {
      return member instanceof Field
          ? ((Field) member).get(owner)
          : ((Method) member).invoke(owner, arguments);
    } catch (IllegalAccessException | InvocationTargetException e) {
      if (e.getCause() instanceof IOException) {
        throw (IOException) e.getCause();
      }
      throw new IOException(name + " failed: " + (e.getCause() == null ? e : e.getCause()), e);
    }
  }

  private static Optional<AccessibleObject> find(Class<?> type, String name, Object[] arguments) {
    Map<Class<?>, Map<String, Optional<AccessibleObject>>> types = found;
    if (types == null) {
      types = new ConcurrentHashMap<>();
      found = types;
    }
    Map<String, Optional<AccessibleObject>> members = types.get(type);
    if (members == null) {
      members = new ConcurrentHashMap<>();
      types.put(type, members);
    }
    Optional<AccessibleObject> member = members.get(name);
    if (member == null) {
      member = Optional.ofNullable(search(type, name, arguments));
      if (member.isPresent()) {
        member.get().setAccessible(true);
      }
      members.put(name, member);
    }
    return member;
  }

  private static @Nullable AccessibleObject search(Class<?> type, String name, Object[] arguments) {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Method method : level.getDeclaredMethods()) {
        if (method.getName().equals(name) && takes(method.getParameterTypes(), arguments)) {
          return method;
        }
      }
      for (Field field : level.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return field;
        }
      }
    }
    return null;
  }

  private static boolean takes(Class<?>[] parameters, Object[] arguments) {
    boolean fits = parameters.length == arguments.length;
    for (int i = 0; fits && i < parameters.length; i++) {
      fits = parameters[i].isPrimitive() || parameters[i].isInstance(arguments[i]);
    }
    return fits;
  }
}
