package dev.crossfade.it;

import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Submitted.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.engines.EngineCluster;
import dev.crossfade.it.engines.EngineRuns;
import dev.crossfade.it.engines.Result;
import dev.crossfade.it.engines.Workload;
import dev.crossfade.sandbox.MavenRepository;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hadoop 2.7's Streaming jar on each runtime, against its output on plain 2.7.3. */
@Tag("extended")
class StreamingIT extends EngineRuns {
  private List<String> expected;

  @Override
  protected void runOnPlainHadoop2(EngineCluster plain) throws Exception {
    expected = plain.run(streaming(List.of())).lines();
    assertThat(expected).contains("      1 to be\t");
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
}
