package dev.crossfade.patch.interop.plugins;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Objects;
import org.apache.commons.configuration.BaseConfiguration;
import org.apache.commons.configuration.Configuration;
import org.apache.commons.configuration.SubsetConfiguration;

/**
 * A plugin's settings as Hadoop 2 passed them: a chain of subsets of the metrics file, in which a
 * key falls back on the parent's default, written with {@code *}.
 */
public final class OldSettings extends SubsetConfiguration {
  private static final String ANY = "*.";

  /** The same subset, as Hadoop 3 has it. */
  private final org.apache.commons.configuration2.SubsetConfiguration current;

  private OldSettings(
      Configuration parent, org.apache.commons.configuration2.SubsetConfiguration current) {
    super(parent, current.getPrefix(), ".");
    this.current = current;
  }

  static void initWithCurrent(Object plugin, Object current) throws Exception {
    init(plugin, (OldSettings) mirror((org.apache.commons.configuration2.Configuration) current));
  }

  private static Configuration mirror(org.apache.commons.configuration2.Configuration current) {
    if (current instanceof org.apache.commons.configuration2.SubsetConfiguration) {
      org.apache.commons.configuration2.SubsetConfiguration subset =
          (org.apache.commons.configuration2.SubsetConfiguration) current;
      return new OldSettings(mirror(subset.getParent()), subset);
    }
    BaseConfiguration file = new BaseConfiguration();
    // The lists have been split, and a comma that is left was escaped.
    file.setDelimiterParsingDisabled(true);
    current.getKeys().forEachRemaining(key -> file.addProperty(key, current.getProperty(key)));
    return file;
  }

  /** Calls whichever form of {@code init} the plugin's nearest class has, and prefers the new. */
  public static void init(Object plugin, SubsetConfiguration settings) throws Exception {
    Method nearest = null;
    for (Method method : plugin.getClass().getMethods()) {
      if (method.getName().equals("init")
          && takesSettings(method)
          && (nearest == null || isNearer(method, nearest))) {
        nearest = method;
      }
    }
    Method init = Objects.requireNonNull(nearest);
    init.setAccessible(true);
    try {
      init.invoke(plugin, takesOld(init) ? settings : unwrap(settings));
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception ? (Exception) e.getCause() : e;
    }
  }

  private static boolean takesSettings(Method method) {
    return method.getParameterCount() == 1
        && method.getParameterTypes()[0].getSimpleName().equals("SubsetConfiguration")
        && !Modifier.isAbstract(method.getModifiers());
  }

  private static boolean takesOld(Method method) {
    return method.getParameterTypes()[0] == SubsetConfiguration.class;
  }

  private static boolean isNearer(Method method, Method other) {
    return method.getDeclaringClass() == other.getDeclaringClass()
        ? takesOld(other)
        : other.getDeclaringClass().isAssignableFrom(method.getDeclaringClass());
  }

  /** For one of Hadoop 3's own plugins. It sees what the old plugin has set in the meantime. */
  public static org.apache.commons.configuration2.SubsetConfiguration unwrap(
      SubsetConfiguration settings) {
    org.apache.commons.configuration2.SubsetConfiguration current =
        settings instanceof OldSettings
            ? ((OldSettings) settings).current
            : new org.apache.commons.configuration2.SubsetConfiguration(
                new org.apache.commons.configuration2.BaseConfiguration(), "");
    settings
        .getKeys()
        .forEachRemaining(
            key -> {
              if (!settings.getProperty(key).equals(current.getProperty(key))) {
                current.setProperty(key, settings.getProperty(key));
              }
            });
    return current;
  }

  @Override
  public Object getProperty(String key) {
    Object own = super.getProperty(key);
    return own != null ? own : getParent().getProperty(key.startsWith(ANY) ? key : ANY + key);
  }

  @Override
  public Configuration subset(String prefix) {
    return new OldSettings(
        this, (org.apache.commons.configuration2.SubsetConfiguration) current.subset(prefix));
  }
}
