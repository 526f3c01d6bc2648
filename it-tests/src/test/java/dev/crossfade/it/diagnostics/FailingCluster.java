package dev.crossfade.it.diagnostics;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.diagnostics.job.FailingJobs;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.state.ResourceManagerClient;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** One node with several runtimes, on which nothing gets a second attempt. */
final class FailingCluster implements AutoCloseable {
  static final String INPUT = "/in";

  /** A directory for the diagnostics that {@code FailureCauseTest} reads. */
  private static final String RECORD_TO = System.getProperty("crossfade.record-diagnostics");

  final Sandbox sandbox;
  final Daemon node;
  private final Distribution daemons;
  private Yarn yarn;
  private Path jar;

  /** Beside {@code hadoop2} and {@code hadoop3}, the default, it has these Hadoops by name. */
  FailingCluster(Path directory, Distribution daemons, Map<String, String> more)
      throws IOException {
    this.daemons = daemons;
    sandbox = Sandboxes.withQuickCloses(directory);
    Sandboxes.stopNodeManagersQuickly(sandbox);
    sandbox
        .set("mapreduce.map.maxattempts", "1")
        .set("yarn.resourcemanager.am.max-attempts", "1")
        .set("yarn.nodemanager.resource.memory-mb", "32768")
        .set("yarn.nodemanager.pmem-check-enabled", "true")
        // Else Hadoop 3 leaves the limit to cgroups.
        .set("yarn.nodemanager.resource.memory.enforced", "false")
        .set("yarn.nodemanager.container-monitor.interval-ms", "500");
    sandbox.addMasters(daemons);
    sandbox.add(Role.HISTORY_SERVER, daemons);
    node = Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, daemons));
    node.set("crossfade.runtimes", "hadoop2,hadoop3," + String.join(",", more.keySet()))
        .set("crossfade.default-runtime", "hadoop3")
        .set("crossfade.class-archives-off", "true");
    more.forEach(
        (name, version) ->
            node.set("crossfade.runtime." + name + ".home", "" + Hadoops.release(version).home())
                .set("crossfade.runtime." + name + ".conf-dir", "" + node.confDirectory()));
    for (Role role : Role.values()) {
      sandbox.all(role).forEach(daemon -> daemon.javaOptions(AGENT));
    }
  }

  FailingCluster start() throws IOException {
    sandbox.start();
    yarn = new Yarn(sandbox);
    try (OutputStream out = FileSystem.get(yarn.conf()).create(path(INPUT + "/0"))) {
      out.write("a line\n".getBytes(UTF_8));
    }
    jar = SubmittedJob.jarOfPackage(FailingJobs.class, sandbox);
    breakLibraryIn(jar);
    return this;
  }

  private static void breakLibraryIn(Path jar) throws IOException {
    try (var entries = FileSystems.newFileSystem(jar)) {
      Path classes = entries.getPath(FailingJobs.class.getPackageName().replace('.', '/'));
      Files.delete(classes.resolve("Library$Gone.class"));

      Path changed = classes.resolve("Library$Changed.class");
      String renamed = Files.readString(changed, ISO_8859_1).replace("oldName", "newName");
      Files.writeString(changed, renamed, ISO_8859_1);

      Path tooNew = classes.resolve("Library$TooNew.class");
      byte[] classFile = Files.readAllBytes(tooNew);
      classFile[7] = 120;
      Files.write(tooNew, classFile);

      Path services = Files.createDirectories(entries.getPath("META-INF/services"));
      Files.writeString(services.resolve(Runnable.class.getName()), "com.example.Provider");
    }
  }

  Yarn yarn() {
    return yarn;
  }

  /** Runs {@link FailingJobs} from a stock Hadoop 2.7, and returns what it prints. */
  String run(Map<String, List<String>> settingsByName) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(INPUT));
    settingsByName.forEach(
        (name, settings) ->
            arguments.add("mapreduce.job.name=" + name + "|" + String.join("|", settings)));
    return sandbox
        .client(OLD)
        .addJar(jar)
        .run(FailingJobs.class.getName(), arguments.toArray(String[]::new))
        .succeed();
  }

  /** Waits for the end of the application of this name. */
  ApplicationReport ended(String name) throws IOException {
    return ended(name, report -> report.getName().equals(name));
  }

  /** The name is only that of its recording. */
  ApplicationReport ended(String name, ApplicationId id) throws IOException {
    return ended(name, report -> report.getApplicationId().equals(id));
  }

  private ApplicationReport ended(String name, Predicate<ApplicationReport> which)
      throws IOException {
    ApplicationReport report = await().until(() -> finishedOrNull(which), Objects::nonNull);
    if (RECORD_TO != null) {
      String text =
          report
              .getDiagnostics()
              .replaceAll("(NOTE: )?Picked up \\w+_OPTIONS.*\n", "")
              .replace(sandbox.directory().toString(), "/data")
              .replace(OLD.home().getParent().toString(), "/opt")
              .replace(System.getProperty("java.home"), "/opt/jdk");
      Files.writeString(Path.of(RECORD_TO, name + "-" + daemons + ".txt"), text);
    }
    return report;
  }

  private ApplicationReport finishedOrNull(Predicate<ApplicationReport> which) throws Exception {
    return yarn.client().getApplications().stream()
        .filter(which.and(ResourceManagerClient::isOver))
        // Hadoop 2.7 reports the end at once, but the diagnostics only when the master has exited.
        .filter(report -> !report.getDiagnostics().isEmpty())
        .findFirst()
        .orElse(null);
  }

  @Override
  public void close() {
    try (sandbox) {
      if (yarn != null) {
        yarn.close();
      }
    }
  }
}
