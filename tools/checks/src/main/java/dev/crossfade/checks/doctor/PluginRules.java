package dev.crossfade.checks.doctor;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.selector.Names;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Whether a NodeManager's settings turn the plugin on. */
final class PluginRules {
  private static final String SERVICES = "yarn.nodemanager.aux-services";
  private static final String EXECUTOR = "yarn.nodemanager.container-executor.class";
  private static final String SERVICE = "dev.crossfade.yarn.RuntimeService";
  private static final String DEFAULT_EXECUTOR = "dev.crossfade.yarn.DefaultRuntimeExecutor";
  private static final String LINUX_EXECUTOR = "dev.crossfade.yarn.LinuxRuntimeExecutor";

  private PluginRules() {}

  static void check(Site site, EffectiveSettings conf, Consumer<Finding> found) {
    Map<String, String> missing = new LinkedHashMap<>();
    Optional<String> name = serviceName(conf);
    if (!name.isPresent() && !conf.is(SERVICES + ".manifest.enabled", true)) {
      Set<String> services = new LinkedHashSet<>(conf.list(SERVICES));
      services.add("crossfade");
      missing.put(SERVICES, String.join(",", services));
      missing.put(SERVICES + ".crossfade.class", SERVICE);
    }
    if (!hasExecutor(conf)) {
      missing.put(EXECUTOR, executorFor(conf));
    }
    if (conf.text(Names.RUNTIMES).isEmpty()) {
      missing.put(Names.RUNTIMES, "hadoop2,hadoop3");
      missing.put(Names.RUNTIME_PREFIX + "hadoop2.home", site.older.home.root().toString());
      missing.put(Names.RUNTIME_PREFIX + "hadoop3.home", site.newer.home.root().toString());
      missing.put(Names.DEFAULT_RUNTIME, "hadoop2");
    }
    if (!missing.isEmpty()) {
      found.accept(
          Finding.set(
              FindingType.PLUGIN,
              "The plugin is not set up, and without it each container gets its NodeManager's own"
                  + " Hadoop, so one application can run on two.",
              missing));
    }
    name.map(service -> SERVICES + "." + service + ".classpath")
        .filter(conf::isSet)
        .ifPresent(
            key ->
                found.accept(
                    Finding.of(
                        FindingType.PLUGIN,
                        "NodeManagers will not start, as the service and the executor must share a"
                            + " class loader.",
                        "Remove " + key + ".")));
    if (conf.is(Names.OBSERVE_ONLY, true)) {
      found.accept(
          Finding.set(
              FindingType.OBSERVE_ONLY,
              "The plugin only observes, so a node on Hadoop 3 would run Hadoop 2's applications on"
                  + " Hadoop 3.",
              Names.OBSERVE_ONLY,
              false));
    }
    PatchFindings.checkOptions(
        "off=" + conf.text(Names.PATCHES_OFF), false, Names.PATCHES_OFF, found);
  }

  private static Optional<String> serviceName(EffectiveSettings conf) {
    return conf.list(SERVICES).stream()
        .filter(name -> conf.text(SERVICES + "." + name + ".class").equals(SERVICE))
        .findFirst();
  }

  static boolean hasExecutor(EffectiveSettings conf) {
    return conf.text(EXECUTOR).equals(DEFAULT_EXECUTOR)
        || conf.text(EXECUTOR).equals(LINUX_EXECUTOR);
  }

  /** The plugin's class for the kind of executor that the site uses. */
  static String executorFor(EffectiveSettings conf) {
    return usesLinuxExecutor(conf) ? LINUX_EXECUTOR : DEFAULT_EXECUTOR;
  }

  static boolean usesLinuxExecutor(EffectiveSettings conf) {
    return conf.text(EXECUTOR).contains(".Linux");
  }
}
