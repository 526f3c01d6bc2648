package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.SubmittedJob.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Jars;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hadoop 2.7's Streaming jar on each runtime, against its output on plain 2.7.3. */
@Tag("extended")
class StreamingIT extends EngineRuns {
  /** The maps speak text, and the reduce typed bytes, which need classes that Hadoop 3 moved. */
  private static final List<String> TYPED_REDUCE =
      List.of("-Dstream.reduce.input=typedbytes", "-Dstream.reduce.output=typedbytes");

  private List<String> expected;

  @Override
  protected void runOnPlainHadoop2(EngineCluster plain) throws Exception {
    expected = plain.run(streaming(List.of())).lines();
    assertThat(expected).hasSize(5).contains("to be\t");
  }

  /** A release has a Streaming jar among its tools, and the sandbox's homes have none. */
  @Override
  protected void configure() throws Exception {
    Path home = directory.resolve("hadoop3");
    Cli.run(new ProcessBuilder(options("cp", "-rs", NEW.home(), home))).succeed();
    Jars.of("org.apache.hadoop:hadoop-streaming:3.3.5")
        .without("*")
        .linkInto(home.resolve("share/hadoop/tools/lib"));
    mixed.nodes().forEach(node -> node.set("crossfade.runtime.hadoop3.home", home.toString()));
  }

  @ParameterizedTest
  @CsvSource({"hadoop2, 2.7.3", "hadoop3, 3.3.6"})
  void itRidesThroughAnUpgrade(String runtime, String version) throws Exception {
    Result result =
        mixed.runWhileNodesSwap(streaming(List.of("-Dcrossfade.job.runtime=" + runtime)));
    assertThat(result.ranOn(runtime, version).lines()).isEqualTo(expected);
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
                        TYPED_REDUCE,
                        "-input",
                        in,
                        "-output",
                        out,
                        "-mapper",
                        gate,
                        "-reducer",
                        "cat")
                    .toArray(String[]::new));
  }
}
