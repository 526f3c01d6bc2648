package dev.crossfade.checks.conf;

import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;

/** One way in which Hadoop reads a key: a method of {@code Configuration}, with its units. */
final class Getter {
  static final Getter TEXT = ofText("get");

  static final Getter TRIMMED = ofText("getTrimmed");

  /** These only parse. The other getters load classes or resolve names, and call one of these. */
  static final Set<String> NAMES =
      Collections.unmodifiableSet(
          new HashSet<>(
              Arrays.asList(
                  "get",
                  "getTrimmed",
                  "getBoolean",
                  "getInt",
                  "getInts",
                  "getLong",
                  "getLongBytes",
                  "getFloat",
                  "getDouble",
                  "getTimeDuration",
                  "getTimeDurations",
                  "getStorageSize",
                  "getStrings",
                  "getStringCollection",
                  "getTrimmedStrings",
                  "getTrimmedStringCollection")));

  private static final String KEY = "key";

  final String name;
  private final String descriptor;

  /**
   * The names of the enum constants that it is given. A bare number has the first unit, and the
   * result the last.
   */
  private final List<String> units;

  Getter(String name, String descriptor, List<String> units) {
    this.name = name;
    this.descriptor = descriptor;
    this.units = units;
  }

  private static Getter ofText(String name) {
    return new Getter(name, "(Ljava/lang/String;)Ljava/lang/String;", Collections.emptyList());
  }

  boolean needsPlainNumber() {
    return name.equals("getInt") || name.equals("getLong");
  }

  /** What a bare number means, if it reads a time. */
  Optional<TimeUnit> timeUnit() {
    return name.startsWith("getTimeDuration")
        ? Optional.of(TimeUnit.valueOf(units.get(0)))
        : Optional.empty();
  }

  /** What a release's {@code Configuration} makes of the text. Empty if it is of no use to it. */
  Optional<Object> read(Class<?> configuration, String text) throws ReflectiveOperationException {
    Object conf = configuration.getConstructor(boolean.class).newInstance(false);
    configuration.getMethod("set", String.class, String.class).invoke(conf, KEY, text);
    Method method = methodIn(configuration);
    try {
      // getBoolean takes a word that it does not know for its default, which is not known here.
      Object result = comparable(method.invoke(conf, argumentsOf(method, false)));
      Object again = comparable(method.invoke(conf, argumentsOf(method, true)));
      return result.equals(again) ? Optional.of(result) : Optional.empty();
    } catch (InvocationTargetException refused) {
      if (refused.getCause() instanceof RuntimeException) {
        return Optional.empty();
      }
      throw refused;
    } catch (ArithmeticException tooLong) {
      return Optional.empty();
    }
  }

  private Method methodIn(Class<?> configuration) throws NoSuchMethodException {
    return Arrays.stream(configuration.getMethods())
        .filter(method -> method.getName().equals(name))
        .filter(method -> Type.getMethodDescriptor(method).equals(descriptor))
        .findFirst()
        .orElseThrow(() -> new NoSuchMethodException(name + descriptor));
  }

  private Object[] argumentsOf(Method method, boolean otherDefault)
      throws ReflectiveOperationException {
    Class<?>[] types = method.getParameterTypes();
    Object[] arguments = new Object[types.length];
    arguments[0] = KEY;
    Iterator<String> unit = units.iterator();
    for (int i = 1; i < types.length; i++) {
      if (types[i].isEnum()) {
        arguments[i] = types[i].getField(unit.next()).get(null);
      } else if (types[i] == boolean.class) {
        arguments[i] = otherDefault;
      } else if (types[i].isPrimitive()) {
        // Reflection widens a byte to any number.
        arguments[i] = (byte) (otherDefault ? 1 : 0);
      } else {
        String word = otherDefault ? "1" : "0";
        arguments[i] = types[i].isArray() ? new String[] {word} : word;
      }
    }
    return arguments;
  }

  /** A time gets its unit. An array or a set becomes a list, as callers see its order too. */
  private Object comparable(@Nullable Object result) {
    if (result instanceof Long && timeUnit().isPresent()) {
      long nanos = TimeUnit.valueOf(units.get(units.size() - 1)).toNanos(1);
      return Duration.ofNanos(nanos).multipliedBy((Long) result);
    }
    if (result instanceof Collection) {
      return new ArrayList<>((Collection<?>) result);
    }
    if (result != null && !result.getClass().isArray()) {
      return result;
    }
    List<Object> items = new ArrayList<>();
    for (int i = 0; result != null && i < Array.getLength(result); i++) {
      items.add(comparable(Array.get(result, i)));
    }
    return items;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof Getter)) {
      return false;
    }
    Getter getter = (Getter) other;
    return name.equals(getter.name)
        && descriptor.equals(getter.descriptor)
        && units.equals(getter.units);
  }

  @Override
  public int hashCode() {
    return Objects.hash(name, descriptor, units);
  }

  @Override
  public String toString() {
    return units.isEmpty() ? name : name + units;
  }
}
