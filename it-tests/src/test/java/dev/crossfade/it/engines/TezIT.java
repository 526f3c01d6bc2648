package dev.crossfade.it.engines;

import static dev.crossfade.it.support.Hadoops.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.hive.Tez;
import dev.crossfade.it.support.Java;
import dev.crossfade.sandbox.Client;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A Tez 0.9.2 DAG from a Hadoop 2 client, while its nodes are upgraded and downgraded. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
class TezIT {
  private Path program;
  private List<String> expected;
  private EngineCluster mixed;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    Path java = Path.of(System.getProperty("java.home"));
    program =
        Sources.jar(
            "TezWords",
            Stream.concat(Tez.JARS.stream(), Java.jarsOf(OLD.home()).stream()).toList(),
            directory);
    try (EngineCluster plain = EngineCluster.plain(directory, java).start()) {
      expected = plain.run(words(Tez.onClustersHadoop(plain.sandbox()), "")).lines();
    }
    assertThat(expected).contains("be\t2", "is\t3");
    mixed = EngineCluster.mixed(directory, java).start();
  }

  @AfterAll
  void stop() {
    mixed.close();
  }

  @ParameterizedTest
  @CsvSource({"hadoop2, 2.7.3", "hadoop3, 3.3.6"})
  void onTheClustersHadoopItLoadsItsRuntimes(String runtime, String version) throws Exception {
    Workload dag = words(Tez.onClustersHadoop(mixed.sandbox()), runtime);

    assertThat(mixed.runWhileNodesSwap(dag).ranOn(runtime, version).lines()).isEqualTo(expected);
  }

  @Test
  void withAHadoopInItsArchiveItLoadsThat() throws Exception {
    var result = mixed.runWhileNodesSwap(words(Tez.withItsOwn(OLD, mixed.sandbox()), ""));

    assertThat(result.ranOn("hadoop2", OLD.version()).lines()).isEqualTo(expected);
    assertThat(result.logs()).allMatch(log -> log.contains("self-contained"));
  }

  private Workload words(Map<String, String> tez, String runtime) {
    return (sandbox, in, out, gate) -> {
      List<String> arguments = new ArrayList<>();
      tez.forEach((key, value) -> arguments.add("-D" + key + "=" + value));
      if (!runtime.isEmpty()) {
        arguments.add("-Dtez.am.launch.env=CROSSFADE_RUNTIME=" + runtime);
      }
      arguments.addAll(List.of(in, out, gate.toString(), EngineCluster.upload(sandbox, program)));
      Client client = sandbox.client(OLD).addJar(program);
      Tez.JARS.forEach(client::addJar);
      return client.run("engines.TezWords", arguments.toArray(String[]::new));
    };
  }
}
