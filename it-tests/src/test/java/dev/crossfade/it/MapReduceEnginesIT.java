package dev.crossfade.it;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Submitted.options;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.engines.EngineCluster;
import dev.crossfade.it.engines.Result;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.engines.Workload;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.Distribution;
import dev.crossfade.sandbox.MavenRepository;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hadoop Streaming, and a job that was built for 2.7, against their output on plain 2.7.3. */
@Tag("extended")
class MapReduceEnginesIT {
  private static final Path JDK = Path.of(System.getProperty("java.home"));

  @TempDir private static Path folder;
  private static Path wordJob;
  private static Path oldCalls;
  private static List<String> streamed;
  private static List<String> counted;
  private static List<String> called;
  private static EngineCluster mixed;

  @BeforeAll
  static void start() throws Exception {
    List<Path> hadoop2 = Jars.withTools(OLD);
    wordJob = Sources.jar("WordJob", hadoop2, folder);
    oldCalls = Sources.jar("OldCalls", hadoop2, folder);
    try (EngineCluster plain = EngineCluster.plain(folder, JDK).withHistoryServer().start()) {
      streamed = plain.run(streaming(List.of())).lines();
      counted = plain.run(job(OLD, List.of())).lines();
      called = calls(plain.sandbox().client(OLD));
    }
    assertThat(streamed).contains("      1 to be\t");
    assertThat(counted).contains("is\t3", "is that so", "synced");
    assertThat(called)
        .contains("call sync: 7")
        .noneMatch(call -> call.matches(".*(Error|Exception|false)"));
    mixed = EngineCluster.mixed(folder, JDK).withHistoryServer();
    mixed.start();
  }

  @AfterAll
  static void stop() {
    if (mixed != null) {
      mixed.close();
    }
  }

  @ParameterizedTest
  @CsvSource({"hadoop2, 2.7.3", "hadoop3, 3.3.6"})
  void streamingRidesThroughAnUpgrade(String runtime, String version) throws Exception {
    Result result = mixed.runWhileNodesSwap(streaming(on(runtime)));
    assertThat(result.ranOn(runtime, version).lines()).isEqualTo(streamed);
  }

  /** No node has these versions, so a container can have them only from the tarball. */
  @ParameterizedTest
  @CsvSource({"hadoop2, 2.10.2", "hadoop3, 3.4.1"})
  void aFrameworkTarballKeepsItsOwnHadoop(String runtime, String version) throws Exception {
    Distribution hadoop = Hadoops.release(version);
    Result result = mixed.runWhileNodesSwap(job(hadoop, framework(hadoop)));
    assertThat(result.ranOn(runtime, version).lines()).isEqualTo(counted);
    assertThat(result.logs("crossfade.log")).allMatch(log -> log.contains("self-contained"));
  }

  @Test
  void anOldJobFindsItsRemovedMethodsOnTheNewRuntime() throws Exception {
    Result result = mixed.run(job(OLD, on("hadoop3")));
    assertThat(result.ranOn("hadoop3", NEW.version()).lines()).isEqualTo(counted);
  }

  @Test
  void removedMethodsThatAskADaemonFailOnAStockClientAndWorkWithTheAgent() throws Exception {
    assertThat(calls(mixed.sandbox().client(NEW)))
        .hasSameSizeAs(called)
        .allMatch(call -> call.endsWith("NoSuchMethodError"));
    assertThat(calls(mixed.sandbox().client(NEW).addJavaOption(AGENT))).isEqualTo(called);
  }

  private static List<String> calls(Client client) throws IOException {
    String output = client.addJar(oldCalls).run("engines.OldCalls").succeed();
    return output.lines().filter(line -> line.startsWith("call ")).toList();
  }

  private static List<String> on(String runtime) {
    return List.of("-Dcrossfade.job.runtime=" + runtime);
  }

  private static Workload streaming(List<String> generic) {
    return (sandbox, in, out, gate) ->
        sandbox
            .client(OLD)
            .addJar(MavenRepository.jar("org.apache.hadoop:hadoop-streaming:" + OLD))
            .run(
                "org.apache.hadoop.streaming.HadoopStreaming",
                options(
                        generic,
                        "-input",
                        in,
                        "-output",
                        out,
                        "-mapper",
                        gate,
                        "-reducer",
                        "uniq -c")
                    .toArray(String[]::new));
  }

  private static Workload job(Distribution client, List<String> generic) {
    return (sandbox, in, out, gate) ->
        sandbox
            .client(client)
            .addJar(wordJob)
            .run("engines.WordJob", options(generic, in, out, gate).toArray(String[]::new));
  }

  private static List<String> framework(Distribution hadoop) throws Exception {
    Path tarball = folder.resolve("mapreduce-" + hadoop + ".tar");
    Cli.run(new ProcessBuilder(options("tar", "cf", tarball, "-C", hadoop.home(), "share")))
        .succeed();
    return List.of(
        "-Dmapreduce.application.framework.path="
            + EngineCluster.upload(mixed.sandbox(), tarball)
            + "#framework",
        hadoop.classPath().stream()
            .map(entry -> entry.replace(hadoop.home().toString(), "$PWD/framework"))
            .collect(joining(",", "-Dmapreduce.application.classpath=", "")));
  }
}
