package dev.crossfade.roll.rehearsal;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.selector.Names;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;

/** Installs the NodeManager plugin in a sandbox, as the manual has an operator do. */
public final class PluginInstaller {
  public static final String OLD_RUNTIME = "hadoop2";
  public static final String NEW_RUNTIME = "hadoop3";

  private final Path jar;
  private final Distribution older;
  private final Distribution newer;

  public PluginInstaller(Path jar, Distribution older, Distribution newer) {
    this.jar = jar;
    this.older = older;
    this.newer = newer;
  }

  public static PluginInstaller ofThisDistribution(Distribution older, Distribution newer) {
    return new PluginInstaller(OwnJars.plugin(), older, newer);
  }

  /** The JVM option that gives a daemon the agent. */
  String agentOption() {
    return "-javaagent:" + OwnJars.agentBeside(jar);
  }

  /** The properties of {@code yarn-site.xml}. */
  public Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("yarn.nodemanager.aux-services", "mapreduce_shuffle,crossfade");
    settings.put(
        "yarn.nodemanager.aux-services.crossfade.class", "dev.crossfade.yarn.RuntimeService");
    settings.put(
        "yarn.nodemanager.container-executor.class", "dev.crossfade.yarn.DefaultRuntimeExecutor");
    settings.put(Names.RUNTIMES, OLD_RUNTIME + "," + NEW_RUNTIME);
    describe(OLD_RUNTIME, older, settings);
    describe(NEW_RUNTIME, newer, settings);
    settings.put(Names.DEFAULT_RUNTIME, OLD_RUNTIME);
    return settings;
  }

  private void describe(String runtime, Distribution hadoop, Map<String, String> settings) {
    String prefix = Names.RUNTIME_PREFIX + runtime;
    settings.put(prefix + ".home", hadoop.home().toString());
    // The default is the NodeManager's JDK, which then changes with its Hadoop.
    if (!older.javaHome().equals(newer.javaHome())) {
      settings.put(prefix + ".java-home", hadoop.javaHome().toString());
    }
    hadoop.nativeDir().ifPresent(found -> settings.put(prefix + ".native-dir", found.toString()));
  }

  /** Takes effect at the NodeManager's next start. */
  public Daemon installOn(Daemon nodeManager) {
    settings().forEach(nodeManager::set);
    // A home of the user's may hold the configuration of a real cluster.
    for (String runtime : Arrays.asList(OLD_RUNTIME, NEW_RUNTIME)) {
      nodeManager.set(
          Names.RUNTIME_PREFIX + runtime + ".conf-dir", nodeManager.confDirectory().toString());
    }
    return nodeManager.addJar(jar);
  }
}
