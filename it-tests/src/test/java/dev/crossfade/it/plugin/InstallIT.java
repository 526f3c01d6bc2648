package dev.crossfade.it.plugin;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.SideBySide;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.roll.rehearsal.Outcome;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.SandboxException;
import dev.crossfade.sandbox.jobs.PairedWordCount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One cluster's way from stock Hadoop, through observing, to the plugin and back. */
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class InstallIT {
  private Sandbox sandbox;
  private Daemon first;
  private Daemon second;
  private Yarn yarn;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    sandbox = Sandboxes.withQuickCloses(directory);
    Sandboxes.stopNodeManagersQuickly(sandbox);
    sandbox.addMasters(Hadoops.OLD);
    first = sandbox.add(Role.NODE_MANAGER, Hadoops.OLD);
    second = sandbox.add(Role.NODE_MANAGER, Hadoops.OLD);
    sandbox.start();
    yarn = new Yarn(sandbox);
  }

  @AfterEach
  void killApplications() throws Exception {
    yarn.killAll();
  }

  @AfterAll
  void stop() {
    yarn.close();
    sandbox.close();
  }

  @Test
  @Order(1)
  void observingLogsTheDecisionAndChangesNothing() throws Exception {
    Probe stock = yarn.submit(new ContainerSpec()).worker(first.nodeId());
    for (Daemon node : List.of(first, second)) {
      Hadoops.PLUGIN
          .installOn(node)
          .set("crossfade.default-runtime", "hadoop3")
          .set("crossfade.observe-only", "true");
    }
    SideBySide.run(first::restart, second::restart);

    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    ScriptedAppMaster unknown = yarn.submit(ContainerSpec.requesting("hadoop9"));

    Probe observed = application.worker(first.nodeId());
    assertThat(observed.java()).contains("\nHadoop 2.7.3\n");
    assertThat(observed.environment().keySet()).isEqualTo(stock.environment().keySet());
    assertThat(observed.directory().resolve("crossfade.log")).doesNotExist();
    unknown.master();
    await()
        .untilAsserted(
            () ->
                assertThat(first.log() + second.log())
                    .contains(
                        application.id()
                            + " would run on hadoop3 (Hadoop 3.3.6), because it is the default")
                    .contains(unknown.id() + " would be refused"));
    assertThat(FileSystem.get(yarn.conf()).exists(path("/crossfade"))).isFalse();
  }

  @Test
  @Order(2)
  void applicationsThatBeganUnpinnedStayOnTheOldRuntime() throws Exception {
    WordCountRun job = WordCountRun.submitHeld(sandbox, PairedWordCount.class, Hadoops.OLD);
    job.awaitFirstMaps();

    first.set("crossfade.observe-only", "false").restart();
    second.set("crossfade.observe-only", "false").upgradeTo(Hadoops.NEW);

    Outcome outcome = job.finish("job", Optional.of(Hadoops.OLD));
    assertThat(outcome.fault()).isEmpty();
    assertThat(outcome.nodes()).containsExactly("nm1 2.7.3", "nm2 2.7.3>3.3.6");
  }

  @Test
  @Order(3)
  @Tag("extended")
  void aStockClientAsksForARuntime() throws Exception {
    WordCountRun job =
        WordCountRun.submitHeld(
            sandbox, PairedWordCount.class, Hadoops.OLD, "-Dcrossfade.job.runtime=hadoop2");
    job.awaitFirstMaps();

    second.kill();
    second.start();

    assertThat(job.finish("job", Optional.of(Hadoops.OLD)).fault()).isEmpty();
  }

  @Test
  @Order(3)
  @Tag("extended")
  void aFrameworkTarballOverridesTheDefault() throws Exception {
    Path tarball = sandbox.directory().resolve("framework.tar");
    assertThat(
            new ProcessBuilder(
                    "tar", "cf", tarball.toString(), "-C", Hadoops.OLD.home().toString(), "share")
                .start()
                .waitFor())
        .isZero();
    FileSystem.get(yarn.conf()).copyFromLocalFile(path(tarball.toString()), path("/framework.tar"));
    String classPath =
        String.join(",", Hadoops.OLD.classPath())
            .replace(Hadoops.OLD.home().toString(), "$PWD/framework");

    WordCountRun job =
        WordCountRun.submitHeld(
            sandbox,
            PairedWordCount.class,
            Hadoops.OLD,
            "-Dmapreduce.application.framework.path=/framework.tar#framework",
            "-Dmapreduce.application.classpath=$HADOOP_CONF_DIR," + classPath);

    assertThat(job.finish("job", Optional.of(Hadoops.OLD)).fault()).isEmpty();
    assertThat(second.containerLogs(job.application().toString()))
        .isNotEmpty()
        .allSatisfy(
            logs ->
                assertThat(logs.resolve("crossfade.log"))
                    .content()
                    .contains("hadoop2 (self-contained: its own Hadoop 2.7.3"));
    // The first container on a node has the agent, and later ones the classes woven meanwhile.
    assertThat(second.containerLogs(job.application().toString()))
        .map(logs -> Files.readString(logs.resolve("crossfade.log")))
        .anyMatch(line -> line.contains("patches by the agent"));
    await().until(() -> second.log().contains("containers on the Hadoop in"));
    List<String> options =
        SubmittedJob.options(
            "-Dmapreduce.application.framework.path=/framework.tar#framework",
            "-Dmapreduce.application.classpath=$HADOOP_CONF_DIR," + classPath,
            "-Ddfs.client.datanode-restart.timeout=30s");
    await().until(() -> first.log().contains("containers on the Hadoop in"));
    assertThat(SubmittedJob.reportingJob(sandbox, yarn, Hadoops.NEW, options).succeed().logs())
        .containsPattern("patches applied: [^;]*time-units")
        .doesNotContain("by the agent", "_agent.jar");

    List<Path> woven = new ArrayList<>();
    for (Daemon node : List.of(first, second)) {
      try (var jars = Files.newDirectoryStream(MixedNodes.patchesOf(node), "_????????*.jar")) {
        jars.forEach(woven::add);
      }
    }
    assertThat(woven).hasSize(2);
    for (Path jar : woven) {
      Files.write(jar, new byte[0]);
    }
    assertThat(SubmittedJob.reportingJob(sandbox, yarn, Hadoops.NEW, options).succeed().logs())
        .contains("by the agent");
    await().until(() -> woven.stream().anyMatch(jar -> jar.toFile().length() > 0));
  }

  @Test
  @Order(3)
  @Tag("extended")
  void anUberJobOnTheNewRuntimeEndsUnderTheOldResourceManager() throws Exception {
    List<String> uber =
        SubmittedJob.options(
            "-Dmapreduce.job.ubertask.enable=true",
            "-Dmapreduce.map.memory.mb=256",
            "-Dmapreduce.reduce.memory.mb=256");
    SubmittedJob.reportingJob(
            sandbox,
            yarn,
            Hadoops.OLD,
            SubmittedJob.options(uber, SubmittedJob.without("uber-job")))
        .awaitLog("LocalContainerAllocator.heartbeat")
        .kill();

    SubmittedJob job = SubmittedJob.reportingJob(sandbox, yarn, Hadoops.OLD, uber).succeed();

    assertThat(job.logs()).contains("Uberizing job", "map on 3.3.6");
  }

  @Test
  @Order(4)
  @Tag("extended")
  void aLaterAttemptOfAnUnpinnedApplicationIsNotDecidedAfresh() throws Exception {
    for (Daemon node : List.of(first, second)) {
      node.set("crossfade.observe-only", "true").restart();
    }
    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    Probe unpinned = application.master();
    ScriptedAppMaster stranded = yarn.submit(new ContainerSpec());
    var container = stranded.allocate(second.nodeId());
    first.set("crossfade.observe-only", "false").restart();
    second
        .set("crossfade.observe-only", "false")
        .set("crossfade.unpinned-runtime", "fail")
        .restart();

    assertThat(
            stranded.awaitRefusal(stranded.start(container, new ContainerSpec())).getDiagnostics())
        .contains("crossfade.unpinned-runtime is 'fail'");

    second.set("crossfade.unpinned-runtime", "").restart();
    unpinned.kill();
    assertThat(application.master(2).assertRanOn(Hadoops.OLD).logLine())
        .contains("an earlier attempt may have run");
  }

  @Order(5)
  @ParameterizedTest
  @CsvSource({
    "2.7.3, crossfade.runtime.hadoop3.home, /tmp, crossfade.runtime.hadoop3.home: /tmp is not a"
        + " Hadoop home",
    "3.3.6, crossfade.default-runtime, hadoop4, crossfade.default-runtime: unknown runtime",
    "2.7.3, yarn.nodemanager.aux-services, mapreduce_shuffle, yarn.nodemanager.aux-services must"
        + " list crossfade",
    "3.3.6, yarn.nodemanager.container-executor.class,"
        + " org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor,"
        + " yarn.nodemanager.container-executor.class must be"
  })
  void aBadSettingStopsTheNodeManagerAndIsNamed(
      String version, String key, String value, String message) throws IOException {
    Daemon node =
        Hadoops.PLUGIN
            .installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.release(version)))
            .set(key, value);

    assertThatThrownBy(node::start)
        .isInstanceOf(SandboxException.class)
        .hasMessageContaining("did not start");
    assertThat(node.log()).contains(message);
  }

  @Test
  @Order(6)
  @Tag("extended")
  void withThePluginRemovedAMixedClusterFailsTheJob() throws Exception {
    for (Daemon node : List.of(first, second)) {
      node.set("yarn.nodemanager.aux-services", "mapreduce_shuffle")
          .set(
              "yarn.nodemanager.container-executor.class",
              "org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor")
          .restart();
    }

    Outcome outcome =
        WordCountRun.submitHeld(sandbox, PairedWordCount.class, Hadoops.NEW)
            .finish("job", Optional.empty());

    assertThat(outcome.fault()).contains("TaskUmbilicalProtocol version mismatch");
  }
}
