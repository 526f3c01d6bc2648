package dev.crossfade.patch.extras.replicas;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Reaches the block manager's members by name, as most are private to their package, and the class
 * of a block differs between releases. It is used for millions of blocks under the lock, where a
 * garbage collection would prolong the hold. So it remembers each member, and allocates nothing.
 */
final class Members {
  private static @Nullable Map<Class<?>, Map<String, Optional<MethodHandle>>> found;

  private Members() {}

  /** Whether it has such a field, or such a method without parameters. */
  static boolean has(Object owner, String name) throws IOException {
    return find(owner.getClass(), name, null, null).isPresent();
  }

  /** For a member that is never null. */
  static Object get(Object owner, String name) throws IOException {
    return get(owner, name, null, null);
  }

  static Object get(Object owner, String name, @Nullable Object first, @Nullable Object second)
      throws IOException {
    return requireNonNull(call(owner, name, first, second), name);
  }

  static @Nullable Object call(Object owner, String name) throws IOException {
    return call(owner, name, null, null);
  }

  /**
   * Reads a field, or calls a method with those of the arguments that are not null. Each name must
   * always be used for the same overload.
   */
  static @Nullable Object call(
      Object owner, String name, @Nullable Object first, @Nullable Object second)
      throws IOException {
    MethodHandle member = find(owner.getClass(), name, first, second).orElse(null);
    if (member == null) {
      throw new IOException("this build's " + owner.getClass().getName() + " has no " + name);
    }
    try {
      return member.invokeExact(owner, first, second);
    } catch (IOException | RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IOException(name + " failed: " + e, e);
    }
  }

  private static Optional<MethodHandle> find(
      Class<?> type, String name, @Nullable Object first, @Nullable Object second)
      throws IOException {
    Map<Class<?>, Map<String, Optional<MethodHandle>>> types = found;
    if (types == null) {
      types = new ConcurrentHashMap<>();
      found = types;
    }
    Map<String, Optional<MethodHandle>> members = types.get(type);
    if (members == null) {
      members = new ConcurrentHashMap<>();
      types.put(type, members);
    }
    Optional<MethodHandle> member = members.get(name);
    if (member == null) {
      try {
        member = Optional.ofNullable(search(type, name, first, second));
      } catch (IllegalAccessException e) {
        throw new IOException(e);
      }
      members.put(name, member);
    }
    return member;
  }

  private static @Nullable MethodHandle search(
      Class<?> type, String name, @Nullable Object first, @Nullable Object second)
      throws IllegalAccessException {
    for (Class<?> level = type; level != null; level = level.getSuperclass()) {
      for (Method method : level.getDeclaredMethods()) {
        Class<?>[] parameters = method.getParameterTypes();
        if (method.getName().equals(name)
            && parameters.length <= 2
            && takes(parameters, 0, first)
            && takes(parameters, 1, second)) {
          method.setAccessible(true);
          return ofThreeObjects(MethodHandles.lookup().unreflect(method));
        }
      }
      for (Field field : level.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          field.setAccessible(true);
          return ofThreeObjects(MethodHandles.lookup().unreflectGetter(field));
        }
      }
    }
    return null;
  }

  private static boolean takes(Class<?>[] parameters, int index, @Nullable Object argument) {
    if (argument == null || index >= parameters.length) {
      return argument == null && index >= parameters.length;
    }
    return parameters[index].isPrimitive() || parameters[index].isInstance(argument);
  }

  private static MethodHandle ofThreeObjects(MethodHandle member) {
    int used = member.type().parameterCount();
    return MethodHandles.dropArguments(
            member, used, Collections.<Class<?>>nCopies(3 - used, Object.class))
        .asType(MethodType.genericMethodType(3));
  }
}
