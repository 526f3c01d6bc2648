package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.SubmittedJob.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Jars;
import dev.crossfade.sandbox.Client;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A script of two jobs on unchanged Pig 0.17, against its output on plain 2.7.3. */
@Tag("extended")
class PigIT extends EngineRuns {
  private List<Path> jars;
  private List<String> expected;

  @Override
  protected void runOnPlainHadoop2(EngineCluster plain) throws Exception {
    // The jars of Pig's own lib directory that this script needs. Its POM also names Hadoop 1's.
    jars =
        Jars.of(
                "org.apache.pig:pig:0.17.0",
                "dk.brics.automaton:automaton:1.11-8",
                "jline:jline:2.11",
                "joda-time:joda-time:2.9.3",
                "org.antlr:antlr-runtime:3.4",
                "org.python:jython-standalone:2.7.0")
            .without("*")
            .resolve();
    expected = plain.run(script(OLD, "")).lines();
    assertThat(expected).containsExactly("that\t2\tthat", "to\t2\tto");
  }

  @ParameterizedTest
  @CsvSource({"hadoop2, 2.7.3", "hadoop3, 3.3.6"})
  void itRidesThroughAnUpgrade(String runtime, String version) throws Exception {
    Result result = mixed.runWhileNodesSwap(script(OLD, runtime));
    assertThat(result.ranOn(runtime, version).lines()).isEqualTo(expected);
  }

  @Test
  void itRunsFromAClientHostThatHasMoved() throws Exception {
    assertThat(mixed.run(script(NEW, "")).ranOn("hadoop3", NEW.version()).lines())
        .isEqualTo(expected);
  }

  private Workload script(Distribution hadoop, String runtime) {
    return (sandbox, in, out, gate) -> {
      Client client = sandbox.client(hadoop).addJavaOption("-Dpig.splitCombination=false");
      if (!runtime.isEmpty()) {
        client.addJavaOption("-Dcrossfade.job.runtime=" + runtime);
      }
      jars.forEach(client::addJar);
      return client.run(
          "org.apache.pig.Main",
          options(
                  "-x",
                  "mapreduce",
                  "-p",
                  "IN=" + in,
                  "-p",
                  "OUT=" + out,
                  "-p",
                  "GATE=" + gate,
                  Sources.file("words.pig"))
              .toArray(String[]::new));
    };
  }
}
