package dev.crossfade.roll.image.loader;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A method, constructor or field of Hadoop's that is hidden, or whose type differs between
 * releases. One that is missing is a {@link LinkageError}, which tells it from a fault in the
 * namespace.
 */
final class HadoopMember {
  private final AccessibleObject member;

  private HadoopMember(AccessibleObject member) {
    this.member = member;
    member.setAccessible(true);
  }

  static HadoopMember method(Class<?> type, String name, Class<?>... parameters) {
    return optionalMethod(type, name, parameters).orElseThrow(() -> missing(type, name));
  }

  static Optional<HadoopMember> optionalMethod(Class<?> type, String name, Class<?>... parameters) {
    return Stream.of(type.getDeclaredMethods())
        .filter(
            method ->
                method.getName().equals(name)
                    && Arrays.equals(method.getParameterTypes(), parameters))
        .findAny()
        .map(HadoopMember::new);
  }

  /** A method without parameters, by the names that it has had. */
  static HadoopMember renamed(Class<?> type, String oldName, String newName) {
    return optionalMethod(type, oldName).orElseGet(() -> method(type, newName));
  }

  static HadoopMember constructor(Class<?> type, Class<?>... parameters) {
    try {
      return new HadoopMember(type.getDeclaredConstructor(parameters));
    } catch (NoSuchMethodException e) {
      throw missing(type, "<init>");
    }
  }

  static HadoopMember field(Class<?> type, String name) {
    try {
      return new HadoopMember(type.getDeclaredField(name));
    } catch (NoSuchFieldException e) {
      throw missing(type, name);
    }
  }

  /** As {@link #call}, for a value that is never null. */
  Object get(@Nullable Object target, Object... arguments) {
    return Objects.requireNonNull(call(target, arguments));
  }

  /** Calls the method or constructor, or reads the field. */
  @Nullable Object call(@Nullable Object target, Object... arguments) {
    try {
      if (member instanceof Method) {
        return ((Method) member).invoke(target, arguments);
      }
      return member instanceof Field
          ? ((Field) member).get(target)
          : ((Constructor<?>) member).newInstance(arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error) {
        throw (Error) e.getCause();
      }
      throw new IllegalStateException(e.getCause());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(member.toString(), e);
    }
  }

  void set(Object target, Object value) {
    try {
      ((Field) member).set(target, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(member.toString(), e);
    }
  }

  private static LinkageError missing(Class<?> type, String name) {
    return new LinkageError("this Hadoop has no " + type.getName() + "." + name);
  }
}
