package dev.crossfade.checks.doctor;

import dev.crossfade.agent.PatchResults;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What is installed in the Hadoop homes of this host. */
final class HomeRules {
  private static final String PLUGIN = "crossfade-nodemanager";

  private final Site site;
  private final Findings findings;

  HomeRules(Site site, Findings findings) {
    this.site = site;
    this.findings = findings;
  }

  void check(Path ownPlugin) throws IOException {
    Map<List<Path>, HadoopHome> homes = new LinkedHashMap<>();
    for (Setup setup : site.setups()) {
      homes.put(jarsOf(setup.home), setup.home);
      checkPluginJar(setup, ownPlugin);
      checkExecutor(setup, ownPlugin);
    }
    for (HadoopRuntime runtime : site.runtimes) {
      homes.put(runtime.jars(), runtime.home());
    }
    homes.entrySet().parallelStream().forEach(home -> checkFit(home.getValue(), home.getKey()));
  }

  private static List<Path> jarsOf(HadoopHome home) throws IOException {
    return home.jarsOn(home.classPath());
  }

  private void checkFit(HadoopHome home, List<Path> jars) {
    if (!ReleaseLine.of(home.version().toString()).isPresent()) {
      findings.add(
          Finding.of(
              FindingType.UNSUPPORTED_VERSION,
              home.root()
                  + " is Hadoop "
                  + home.version()
                  + ", which the plugin and the patches are not made for.",
              "Use a release of " + ReleaseLine.join(EnumSet.allOf(ReleaseLine.class)) + "."));
      return;
    }
    PatchResults patches = site.upgrade.patchesOn(jars);
    patches.failures().forEach((id, reason) -> findings.add(PatchFindings.unfit(id, home, reason)));
    patches.warnings().forEach((id, reason) -> findings.add(PatchFindings.unfit(id, home, reason)));
    if (site.older.isHadoop2()
        && jars.stream().noneMatch(jar -> nameOf(jar).startsWith("hadoop-distcp"))) {
      findings.add(
          Finding.of(
              FindingType.DISTCP,
              home.root()
                  + " has no hadoop-distcp jar, so DistCp fails there for a client of the other"
                  + " major version.",
              "Put that release's jar into " + home.jarDirectory(HadoopComponent.MAPREDUCE) + "."));
    }
  }

  private void checkPluginJar(Setup setup, Path ownPlugin) throws IOException {
    List<String> classPath = new ArrayList<>(setup.home.classPath());
    for (String variable :
        Arrays.asList("HADOOP_CLASSPATH", "HADOOP_USER_CLASSPATH", "YARN_USER_CLASSPATH")) {
      classPath.addAll(
          Settings.split(setup.scripts.of(Role.NODE_MANAGER).getOrDefault(variable, ""), ":"));
    }
    Optional<Path> plugin =
        setup.home.jarsOn(classPath).stream()
            .filter(jar -> nameOf(jar).startsWith(PLUGIN) && Files.isReadable(jar))
            .findFirst();
    if (!plugin.isPresent()) {
      findings.add(
          Finding.of(
              FindingType.PLUGIN_JAR,
              "The plugin's jar is not on the class path of "
                  + setup
                  + ", so a NodeManager that is set up for it will not start.",
              String.format(
                  "Run: ln -s %s %s/lib/",
                  ShellWord.of(ownPlugin),
                  ShellWord.of(setup.home.jarDirectory(HadoopComponent.YARN)))));
    } else if (setup.conf.text(Names.AGENT_JAR).isEmpty()
        && !Files.exists(OwnJars.agentBeside(plugin.get().toRealPath()))) {
      findings.add(
          Finding.set(
              FindingType.PLUGIN_JAR,
              "There is no agent beside "
                  + plugin.get().toRealPath()
                  + ", so containers get no patches.",
              Names.AGENT_JAR,
              OwnJars.agentBeside(ownPlugin)));
    }
  }

  private void checkExecutor(Setup setup, Path ownPlugin) throws IOException {
    ExecutorCalls calls = site.upgrade.executorCallsOf(setup.home);
    List<String> missed = calls.notOverriddenBy(PluginRules.executorFor(setup.conf), ownPlugin);
    if (!missed.isEmpty()) {
      findings.add(
          Finding.of(
              FindingType.EXECUTOR_SIGNATURE,
              String.format(
                  "The plugin cannot run in a NodeManager of %s, which calls its executor's %s.",
                  setup.home.root(), String.join(" and ", missed)),
              "Use Apache's build of that release."));
    } else if (!calls.areKnown()) {
      findings.skip(
          "Whether the plugin fits " + setup.home.root() + ", as its NodeManager was not found.");
    }
  }

  private static String nameOf(Path file) {
    return String.valueOf(file.getFileName());
  }
}
