package dev.crossfade.it.differential;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a stock 2.7.3 client is told about the queues of a CapacityScheduler. */
@Tag("extended")
class QueueNamesIT {
  private static final String ROOT = "yarn.scheduler.capacity.root.";

  @TempDir private Path directory;

  @Test
  void eachReleaseShowsHadoop2sNames() throws Exception {
    Map<String, Outcome> old = probe("2.7.3", "nightly", "nightly", "nightly");
    Map<String, Outcome> stock = probe("3.4.1", "nightly", "nightly", "root.etl.nightly");

    assertThat(old.values()).allMatch(Outcome::succeeded);
    assertThat(old.get("report default").text()).isEqualTo("default");
    assertThat(stock.get("report default").text()).isEqualTo("root.default");
    for (String version : List.of("3.3.6", "3.4.1", "3.5.0")) {
      assertThat(probe(version, "nightly", "nightly", "nightly", AGENT))
          .as(version)
          .containsAllEntriesOf(old);
    }
  }

  @Test
  void queuesThatShareANameKeepTheirPaths() throws Exception {
    Map<String, Outcome> outcomes =
        probe("3.4.1", "default", "root.etl.default", "root.etl.default", AGENT);

    assertThat(outcomes.get("list").text()).isEqualTo("[root.default, root.etl.default]");
  }

  /** Submits to {@code default}, and by the given name to the only child of {@code root.etl}. */
  private Map<String, Outcome> probe(
      String version, String child, String name, String logged, String... options)
      throws Exception {
    try (Sandbox sandbox = Sandbox.in(Files.createTempDirectory(directory, version))) {
      sandbox
          .set("fs.defaultFS", "file:///")
          .set(ROOT + "queues", "default,etl")
          .set(ROOT + "default.capacity", "50")
          .set(ROOT + "etl.capacity", "50")
          .set(ROOT + "etl.queues", child)
          .set(ROOT + "etl." + child + ".capacity", "100");
      Daemon manager =
          sandbox.add(Role.RESOURCE_MANAGER, Hadoops.release(version)).javaOptions(options);
      sandbox.start();
      String first = child.equals("default") ? "root.default" : "default";
      Map<String, Outcome> outcomes =
          ProbedCluster.outcomesOf(
              sandbox, sandbox.client(Hadoops.OLD), QueueProbes.class, first, name);
      await("the application's summary")
          .until(() -> manager.log().contains(",queue=" + logged + ","));
      return outcomes;
    }
  }
}
