package dev.crossfade.it.hdfs.history;

import java.io.IOException;
import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Calls Hadoop by name. Its releases add parameters at the end, so arguments that this one lacks
 * are dropped, and those that only it has are null or 0.
 */
final class AnyRelease {
  private static final Map<List<Object>, List<Method>> METHODS = new ConcurrentHashMap<>();

  private AnyRelease() {}

  static boolean has(Object target, String name) {
    return !methodsOf(target, name).isEmpty();
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  static <T> T call(Object target, String name, Object... arguments) throws IOException {
    Method method = closest(methodsOf(target, name).stream(), name, arguments);
    try {
      return (T) method.invoke(target, fit(method, arguments));
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  static <T> T create(Class<T> type, Object... arguments) throws IOException {
    Constructor<?> constructor = closest(Stream.of(type.getConstructors()), "new", arguments);
    try {
      return type.cast(constructor.newInstance(fit(constructor, arguments)));
    } catch (ReflectiveOperationException e) {
      throw unwrap(e);
    }
  }

  private static List<Method> methodsOf(Object target, String name) {
    return METHODS.computeIfAbsent(
        List.of(target.getClass(), name),
        key -> {
          List<Method> all = new ArrayList<>();
          for (Class<?> type = target.getClass(); type != null; type = type.getSuperclass()) {
            all.addAll(List.of(type.getDeclaredMethods()));
          }
          all.addAll(List.of(target.getClass().getMethods()));
          all.removeIf(method -> !method.getName().equals(name) || !method.trySetAccessible());
          return all;
        });
  }

  private static <E extends Executable> E closest(Stream<E> all, String name, Object[] arguments) {
    return all.min(
            Comparator.comparing(one -> Math.abs(one.getParameterCount() - arguments.length)))
        .orElseThrow(() -> new UnsupportedOperationException("This release has no " + name));
  }

  private static Object[] fit(Executable callee, Object[] arguments) {
    Class<?>[] types = callee.getParameterTypes();
    Object[] fitted = Arrays.copyOf(arguments, types.length);
    for (int i = arguments.length; i < types.length; i++) {
      fitted[i] = Array.get(Array.newInstance(types[i], 1), 0);
    }
    return fitted;
  }

  private static IOException unwrap(ReflectiveOperationException e) {
    Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
    if (cause instanceof RuntimeException unchecked) {
      throw unchecked;
    }
    if (cause instanceof IOException checked) {
      return checked;
    }
    throw new IllegalStateException(cause);
  }
}
