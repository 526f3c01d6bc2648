package dev.crossfade.it.environment;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.LinuxExecutorContract;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.jobs.JobDirectory;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Starts the same containers on stock Hadoop 2 nodes and on Hadoop 3 nodes with the plugin. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ContainerEnvironmentIT {
  private static final String SITE_TEXT = "$(touch pwned) \"'\\\n{{PWD}} not-for-the-logs";

  /** The differences that the manual lists. */
  private static final Set<String> ADDED =
      Set.of(
          "CROSSFADE_RUNTIME",
          "HADOOP_PREFIX",
          "YARN_CONF_DIR",
          "LOCAL_USER_DIRS",
          "LOCALIZATION_COUNTERS",
          "PRELAUNCH_OUT",
          "PRELAUNCH_ERR");

  /** These differ between any two nodes, or between the stock and the plugin on Hadoop 2 too. */
  private static final String OF_THE_NODE =
      "NM_\\w+|JVM_PID|SHLVL|OLDPWD|CROSSFADE_SANDBOX_\\w+|(CLASS)?PATH";

  private Sandbox sandbox;
  private Yarn yarn;
  private Daemon stock27;
  private Daemon stock27Linux;
  private Daemon stock210;
  private Daemon added;
  private Daemon upgradedLinux;
  private Path describe;
  private LocalResource file;
  private LocalResource archiveWithLoop;
  private LocalResource executableJar;
  private ScriptedAppMaster oldJob;

  private record Outcome(Map<String, String> environment, List<String> process, int exitCode) {}

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandboxes.withQuickCloses(directory);
    Sandboxes.stopNodeManagersQuickly(sandbox);
    sandbox.addMasters(Hadoops.OLD);
    stock27 = node(Hadoops.OLD);
    stock27Linux =
        underTheLinuxExecutor(node(Hadoops.OLD))
            .set(
                "yarn.nodemanager.container-executor.class",
                "org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor");
    stock210 = node(Hadoops.release("2.10.2"));
    added = Hadoops.PLUGIN.installOn(node(Hadoops.release("3.4.1")));
    added.javaOptions(Hadoops.AGENT).variable("NEW_TOKEN", "hadoop3");
    upgradedLinux = underTheLinuxExecutor(Hadoops.PLUGIN.installOn(node(Hadoops.OLD)));
    sandbox.start();
    upgradedLinux.variable("NEW_SETTING", "hadoop3").upgradeTo(Hadoops.NEW);

    yarn = new Yarn(sandbox);
    describe = Hadoops.script("describe-container.sh", directory);
    file = yarn.upload("lookup.txt", new byte[1], LocalResourceType.FILE);
    archiveWithLoop =
        yarn.upload("venv.tar", OddArchives.tarWithALoop(directory), LocalResourceType.ARCHIVE);
    byte[] tool = OddArchives.behindAScript(OddArchives.jar());
    executableJar = yarn.upload("tool.jar", tool, LocalResourceType.ARCHIVE);
    oldJob = yarn.submit(new ContainerSpec().unmanaged());
  }

  private Daemon node(Distribution hadoop) throws IOException {
    return sandbox
        .add(Role.NODE_MANAGER, hadoop)
        .variable("SITE_DATA", "/srv/lookup")
        .variable("SITE_TEXT", SITE_TEXT)
        .variable("site.name", "blue");
  }

  private Daemon underTheLinuxExecutor(Daemon node) throws IOException {
    LinuxExecutorContract.settingsIn(sandbox.directory()).forEach(node::set);
    return node;
  }

  @AfterAll
  void stop() {
    if (yarn != null) {
      yarn.close();
    }
    sandbox.close();
  }

  /** What runs on 2.7 and on 2.10. */
  private ContainerSpec ordinary(String command) {
    return new ContainerSpec()
        .env("DERIVED", "$SITE_DATA/part:{{PWD}}")
        .env("EMPTY", "")
        .env("LANG", "")
        .resource("first", file)
        .resource("directory/second", file)
        .command(describe + " " + sandbox.directory().resolve("reports") + " '" + command + "'");
  }

  /** What runs only on 2.7. */
  private ContainerSpec odd() {
    return ordinary("exit 42")
        .env("app.threads", "1")
        .env("UID", "1000")
        .env("QUOTED", "-Dname=\"a b.c\"")
        .env("UNEXPANDED", "/usr/hdp/${hdp.version}/lib")
        .env("HADOOP_CONF_DIR", "/on/the/client")
        .resource("tool", executableJar)
        .resource("venv", archiveWithLoop);
  }

  @Test
  @Order(1)
  void aContainerFindsWhatItFoundOnHadoop27() throws Exception {
    Outcome expected = run(stock27, odd());

    assertThat(expected.environment())
        .containsEntry("app.threads", "1")
        .containsEntry("SITE_TEXT", SITE_TEXT);
    assertThat(expected.process()).filteredOn(line -> line.startsWith("link ")).hasSize(4);
    assertThat(expected.process()).contains("./tool/META-INF/MANIFEST.MF");
    assertThat(expected.exitCode()).isEqualTo(42);
    assertAlike(run(added, odd()), expected);
  }

  @Test
  @Order(2)
  void soItDoesUnderTheLinuxExecutor() throws Exception {
    Outcome expected = run(stock27Linux, odd());

    assertThat(expected.environment()).containsEntry("SITE_DATA", "/srv/lookup");
    assertAlike(run(upgradedLinux, odd()), expected);
  }

  @Test
  @Order(3)
  void soItDoesAfterHadoop210AndAnEndBySignal() throws Exception {
    ContainerSpec spec = ordinary("kill -USR1 \\$\\$");
    int linuxExitCode = run(upgradedLinux, spec).exitCode();
    // The stand-in for container-executor cannot list a directory.
    spec.resource("libjars/*", executableJar);
    Outcome expected = run(stock210, spec);
    // That node gives its containers its own Hadoop, and the others give them 2.7.3.
    expected
        .environment()
        .replaceAll((name, value) -> value.replace("hadoop-2.10.2", "hadoop-2.7.3"));

    assertThat(expected.exitCode()).isEqualTo(128 + 10);
    assertThat(expected.process()).contains("./lib/a.txt");
    assertAlike(run(added, spec), expected);
    assertThat(linuxExitCode).isEqualTo(expected.exitCode());
  }

  @Test
  @Order(4)
  void aContainerThatIsStoppedGetsSigtermAndTheSameStatus() throws Exception {
    int expected = stoppedOn(stock27);

    assertThat(List.of(stoppedOn(added), stoppedOn(upgradedLinux))).containsOnly(expected);
  }

  @Test
  @Order(5)
  void theLogsHoldTheScriptWithoutTheNodeManagersVariables() throws Exception {
    for (Daemon node : List.of(added, upgradedLinux)) {
      assertThat(node.containerLogs(oldJob.id().toString()))
          .isNotEmpty()
          .allSatisfy(
              logs -> {
                assertThat(logs.resolve("launch_container.sh"))
                    .content()
                    .contains("export DERIVED=", "describe-container.sh")
                    .doesNotContain("not-for-the-logs");
                assertThat(logs.resolve("directory.info")).content().contains("first");
              });
    }
  }

  @Test
  @Order(6)
  void aHadoop3JobKeepsHadoop3sScriptWithItsFaults() throws Exception {
    ScriptedAppMaster newJob = yarn.submit(new ContainerSpec().unmanaged());

    Outcome outcome = run(newJob, added, ordinary("true").env("CROSSFADE_RUNTIME", "hadoop3"));
    assertThat(outcome.environment()).doesNotContainKey("SITE_DATA");
    assertThat(outcome.process()).filteredOn(line -> line.startsWith("link ")).hasSize(1);

    Probe dotted = start(newJob, added, ordinary("true").env("app.threads", "1"));
    assertThat(endOf(newJob, dotted).getDiagnostics()).contains("not a valid identifier");
    Probe looping = start(newJob, added, ordinary("true").resource("venv", archiveWithLoop));
    assertThat(endOf(newJob, looping).getDiagnostics()).contains("File system loop");
  }

  @Test
  @Order(7)
  void doctorNamesWhatTheNodesWithhold() throws Exception {
    String conf = upgradedLinux.confDirectory().toString();

    assertThat(Cli.run("doctor", "--conf", conf, "--ignore", "daemon-start", "--json").out())
        .contains("container-variable", "on Hadoop 2: NEW_TOKEN.", "on Hadoop 2: NEW_SETTING.");
  }

  @Test
  @Order(8)
  void aMapTaskGetsBothKindsOfVariable() throws Exception {
    for (Daemon node : List.of(stock27, stock27Linux, stock210, upgradedLinux)) {
      node.kill();
    }
    try (OutputStream names = FileSystem.get(yarn.conf()).create(path("/names"))) {
      names.write("SITE_DATA\napp.threads\nSPACED\nA\nB\n".getBytes(UTF_8));
    }

    for (String runtime : List.of("hadoop2", "hadoop3")) {
      sandbox
          .client(Hadoops.OLD)
          .addJar(SubmittedJob.jarOfPackage(PrintVariables.class, sandbox))
          .run(
              PrintVariables.class.getName(),
              "-Dcrossfade.job.runtime=" + runtime,
              "-Dmapreduce.map.env=app.threads=1, SPACED=2,B=3,A=$B",
              "/names",
              "/" + runtime)
          .succeed();

      assertThat(new JobDirectory(yarn.conf(), "/").read(path("/" + runtime + "/part-m-00000")))
          .as(runtime)
          .isEqualTo("SITE_DATA\t/srv/lookup\napp.threads\t1\nSPACED\t2\nA\t3\nB\t3\n");
    }
  }

  private static void assertAlike(Outcome actual, Outcome expected) {
    assertSoftly(
        softly -> {
          softly.assertThat(actual.environment()).isEqualTo(expected.environment());
          softly.assertThat(actual.process()).containsExactlyElementsOf(expected.process());
          softly.assertThat(actual.exitCode()).isEqualTo(expected.exitCode());
        });
  }

  private Outcome run(Daemon node, ContainerSpec spec) throws Exception {
    return run(oldJob, node, spec);
  }

  private static Outcome run(ScriptedAppMaster job, Daemon node, ContainerSpec spec)
      throws Exception {
    Probe probe = start(job, node, spec);
    ContainerStatus end = endOf(job, probe);
    assertThat(probe.hasRun()).as(end.getDiagnostics()).isTrue();

    Map<String, String> environment = new TreeMap<>(probe.environment());
    environment.keySet().removeIf(name -> ADDED.contains(name) || name.matches(OF_THE_NODE));
    environment.replaceAll(
        (name, value) ->
            value.replace(node.name(), "NODE").replace(probe.container().toString(), "CONTAINER"));
    List<String> process = Files.readAllLines(probe.directory().resolve("process"));
    return new Outcome(environment, process, end.getExitStatus());
  }

  private int stoppedOn(Daemon node) throws Exception {
    Container container = oldJob.allocate(node.nodeId());
    Probe probe = oldJob.awaitRun(oldJob.start(container, ordinary("sleep 600 & wait")));
    oldJob.stop(container);
    await().until(() -> Files.exists(probe.directory().resolve("terminated")));
    return endOf(oldJob, probe).getExitStatus();
  }

  private static Probe start(ScriptedAppMaster job, Daemon node, ContainerSpec spec)
      throws Exception {
    return job.start(job.allocate(node.nodeId()), spec);
  }

  private static ContainerStatus endOf(ScriptedAppMaster job, Probe probe) {
    return await().until(() -> job.endOf(probe), Objects::nonNull);
  }
}
