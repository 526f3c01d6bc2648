package dev.crossfade.patch.interop.plugins;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.Reroute;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import org.apache.hadoop.metrics2.MetricsPlugin;
import org.jspecify.annotations.Nullable;

/**
 * A metrics sink or filter for Hadoop 2 takes its settings as Commons Configuration 1, which Hadoop
 * 3 lacks, and stops the JVM with {@code AbstractMethodError}. With the agent, {@link
 * OldMetricsPlugins} now runs it. A plugin that still does not link is left out, with a warning.
 */
final class MetricsPluginsPatch extends Patch {
  private static final String CONFIG = "metrics2.impl.MetricsConfig";

  MetricsPluginsPatch() {
    super(
        Declaration.interop("metrics-plugins").since(ReleaseLine.V3_3).upstream("HADOOP-13660"),
        reroute("java/lang/Class.forName(Ljava/lang/String;Z"),
        reroute("org/apache/hadoop/metrics2/MetricsPlugin.init("));
  }

  /** In Hadoop's shaded client, a plugin could not name the library at all. */
  private static Change reroute(String callee) {
    return Reroute.of(CONFIG, callee, Calls.class)
        .when(CONFIG, "Lorg/apache/commons/configuration2/");
  }

  /** The caller turns any exception, but no error, into a warning. */
  static final class Calls {
    static @Nullable Class<?> forName(String name, boolean initialize, ClassLoader loader)
        throws IOException, ClassNotFoundException {
      Class<?> agent = inTheAgent();
      return agent == null
          ? Class.forName(name, initialize, loader)
          : (Class<?>) PrivateMembers.call(agent, null, "load", name, loader);
    }

    static void init(Object plugin, Object settings) throws IOException {
      Class<?> agent = inTheAgent();
      if (agent == null
          || Boolean.FALSE.equals(PrivateMembers.call(agent, null, "init", plugin, settings))) {
        PrivateMembers.call(MetricsPlugin.class, plugin, "init", settings);
      }
    }

    /** By name, as a call would copy it into Hadoop's class. Null in a container without it. */
    static @Nullable Class<?> inTheAgent() {
      try {
        return ClassLoader.getSystemClassLoader()
            .loadClass("dev.crossfade.patch.interop.plugins.OldMetricsPlugins");
      } catch (ClassNotFoundException noAgent) {
        return null;
      }
    }
  }
}
