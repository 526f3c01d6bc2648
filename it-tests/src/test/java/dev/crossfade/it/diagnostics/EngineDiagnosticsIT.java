package dev.crossfade.it.diagnostics;

import static dev.crossfade.it.diagnostics.FailingCluster.INPUT;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.diagnostics.job.FailingJobs;
import dev.crossfade.it.engines.EngineCluster;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.engines.Spark;
import dev.crossfade.it.hive.Tez;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.Jdks;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.SideBySide;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.selector.record.FailureCause;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/** The diagnostics of failed applications of other frameworks than plain MapReduce. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
class EngineDiagnosticsIT {
  private static final String SPARK = "org.apache.spark:spark-yarn_2.12:3.3.3";
  private static final Path NO_PROGRAM = Path.of("/no/program");
  private static final Pattern APPLICATION = Pattern.compile("application_\\d+_\\d+");

  private Path directory;
  private FailingCluster cluster;

  @BeforeAll
  void start(@TempDir Path temporary) throws IOException {
    directory = temporary;
    cluster = new FailingCluster(directory.resolve("cluster"), NEW, Map.of());
    cluster.start();
  }

  @AfterAll
  void stop() {
    cluster.close();
  }

  @Test
  void sparkInClusterMode() throws Exception {
    Spark bundled = Spark.withItsHadoop(SPARK, directory);
    Spark provided = Spark.withoutHadoop(SPARK, directory, Jdks.OWN);
    SideBySide.run(
        () ->
            assertTells(
                "spark-executor",
                bundled.words("cluster").start(cluster.sandbox, INPUT, "/a", NO_PROGRAM),
                "java.io.IOException: error=2, No such file",
                "It brings its own Hadoop 3.3.2,"),
        () ->
            assertTells(
                "spark-driver",
                provided
                    .words("cluster", "spark.serializer=com.example.Serializer")
                    .start(cluster.sandbox, INPUT, "/b", NO_PROGRAM),
                "java.lang.ClassNotFoundException: com.example.Serializer",
                "--conf spark.yarn.appMasterEnv.CROSSFADE_RUNTIME=hadoop2."));
  }

  @Test
  void tez() throws Exception {
    List<Path> jars = Stream.concat(Tez.JARS.stream(), Java.jarsOf(OLD.home()).stream()).toList();
    Path program = Sources.jar("TezWords", jars, directory);
    List<String> arguments = new ArrayList<>();
    Tez.onClustersHadoop(cluster.sandbox)
        .forEach((key, value) -> arguments.add("-D" + key + "=" + value));
    Path wrongJar = SubmittedJob.jarOfPackage(FailingJobs.class, cluster.sandbox);
    arguments.addAll(List.of(INPUT, "/c", "true", EngineCluster.upload(cluster.sandbox, wrongJar)));
    Client client = cluster.sandbox.client(OLD).addJar(program);
    Tez.JARS.forEach(client::addJar);

    assertTells(
        "tez-task",
        client.run("engines.TezWords", arguments.toArray(String[]::new)),
        "java.lang.ClassNotFoundException: engines.TezWords$Split",
        "add CROSSFADE_RUNTIME=hadoop2 to tez.am.launch.env.");
  }

  @Test
  void streaming() throws Exception {
    String command = "-input " + INPUT + " -output /d -mapper false -reducer NONE";
    assertTells(
        "streaming",
        cluster
            .sandbox
            .client(OLD)
            .addJar(MavenRepository.jar("org.apache.hadoop:hadoop-streaming:" + OLD))
            .run("org.apache.hadoop.streaming.HadoopStreaming", command.split(" ")),
        "java.lang.RuntimeException: PipeMapRed.waitOutputThreads(): subprocess failed with code 1",
        "-Dcrossfade.job.runtime=hadoop2.");
  }

  @Test
  void aMasterThatDiesAfterItsNodeManagerHasRestarted() throws Exception {
    Path alive = directory.resolve("alive");
    String command =
        "touch %1$s; while [ -e %1$s ]; do sleep 0.1; done; java Gone 2><LOG_DIR>/stderr";
    ScriptedAppMaster application =
        cluster.yarn().submit(new ContainerSpec().command(command.formatted(alive)));
    Awaitility.await().until(() -> Files.exists(alive));
    cluster.node.restart();
    Files.delete(alive);

    assertTells(
        "recovered",
        application.id(),
        "java.lang.ClassNotFoundException: Gone",
        "set CROSSFADE_RUNTIME=hadoop2 in its ApplicationMaster's environment.");
  }

  @Test
  void aRefusedLaunchRanOnNoRuntime() throws Exception {
    ApplicationId id = cluster.yarn().submit(ContainerSpec.requesting("hadoop4")).id();

    String diagnostics = cluster.ended("refused", id).getDiagnostics();

    assertThat(diagnostics).doesNotContain(" ran on ");
    assertThat(FailureCause.in(diagnostics).orElseThrow().message())
        .startsWith("Crossfade refused to launch it: ")
        .contains("hadoop4");
  }

  private void assertTells(String name, JavaProcess client, String cause, String advice)
      throws IOException {
    client.exitCode();
    var id = APPLICATION.matcher(client.output());
    assertThat(id.find()).as(client.output()).isTrue();
    assertTells(name, ApplicationId.fromString(id.group()), cause, advice);
  }

  private void assertTells(String name, ApplicationId id, String cause, String advice)
      throws IOException {
    String diagnostics = cluster.ended(name, id).getDiagnostics();
    assertThat(FailureCause.in(diagnostics).orElseThrow().toString())
        .as(diagnostics)
        .startsWith(cause);
    assertThat(diagnostics).containsOnlyOnce(id + " ran on the runtime hadoop3").contains(advice);
  }
}
