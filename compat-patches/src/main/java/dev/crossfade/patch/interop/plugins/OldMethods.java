package dev.crossfade.patch.interop.plugins;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Reroute;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** Finds and calls a plugin's version of a method that Hadoop 3 has replaced by another. */
final class OldMethods {
  private OldMethods() {}

  /** A {@link Reroute} of one class's calls of a method of Hadoop's. */
  static Change callIn(String caller, String type, String method, Class<?> standIns) {
    return Reroute.of(
        caller, "org/apache/hadoop/" + type.replace('.', '/') + "." + method, standIns);
  }

  /** Whether the plugin has its own old method, and inherits a new one that knows nothing of it. */
  static boolean isBypassed(Method old, Method replacement) {
    Class<?> inherited = replacement.getDeclaringClass();
    return inherited.getName().startsWith("org.apache.hadoop.")
        && !old.getDeclaringClass().isAssignableFrom(inherited);
  }

  static Method of(Object plugin, String name, Class<?>... parameters)
      throws NoSuchMethodException {
    return plugin.getClass().getMethod(name, parameters);
  }

  /** Throws what the method throws. */
  static @Nullable Object call(Method method, Object plugin, Object... arguments) throws Throwable {
    method.setAccessible(true);
    try {
      return method.invoke(plugin, arguments);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
