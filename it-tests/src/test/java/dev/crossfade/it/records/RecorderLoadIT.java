package dev.crossfade.it.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.util.Records;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What recording costs the NameNode, with one node more than there are recorders. */
@Tag("extended")
class RecorderLoadIT {
  private static final int APPLICATIONS = 1_500;
  private static final Duration INTERVAL = Duration.ofSeconds(1);
  private static final double APPLICATIONS_PER_INTERVAL_AT_A_MILLION_A_DAY = 1e6 / 8_640;
  private static final Set<String> CALLS_OF_DATA_NODES =
      Set.of("SendHeartbeatNumOps", "BlockReceivedAndDeletedNumOps", "BlockReportNumOps");

  @Test
  void eachApplicationIsRecordedOnceForAtMostTwoCalls(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandboxes.withQuickCloses(directory)) {
      sandbox
          .set("crossfade.record-interval", INTERVAL.toMillis() + "ms")
          .set("yarn.resourcemanager.max-completed-applications", "1000")
          .set("yarn.resourcemanager.recovery.enabled", "false");
      sandbox.addMasters(Hadoops.NEW);
      for (String version : List.of("2.10.2", "3.3.6", "3.4.1", "3.5.0")) {
        Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.release(version)));
      }
      sandbox.start();
      try (Yarn yarn = new Yarn(sandbox)) {
        await().until(() -> sumOverNodes(sandbox, "Recording") == 3);
        long callsBefore = callsSoFar(sandbox, yarn);
        long start = System.nanoTime();
        List<String> ids = new ArrayList<>();
        for (int i = 0; i < APPLICATIONS; i++) {
          ids.add(submitAndKill(yarn));
        }
        double busyIntervals = (double) (System.nanoTime() - start) / INTERVAL.toNanos();
        await().until(() -> sumOverNodes(sandbox, "RecordsWritten") >= APPLICATIONS);
        long calls = callsSoFar(sandbox, yarn) - callsBefore;

        // The calls of the idle intervals at the end are counted too.
        double perInterval = (calls - APPLICATIONS) / busyIntervals;
        System.out.printf("%d calls, of which %.1f in each busy interval%n", calls, perInterval);
        assertThat(1 + perInterval / APPLICATIONS_PER_INTERVAL_AT_A_MILLION_A_DAY)
            .isBetween(1., 2.);
        assertThat(StoredRecords.idsIn(new StateDirectory(yarn.conf())))
            .containsExactlyInAnyOrderElementsOf(ids);
        assertThat(sumOverNodes(sandbox, "Recording")).isEqualTo(3);
      }
    }
  }

  private static String submitAndKill(Yarn yarn) throws Exception {
    ApplicationSubmissionContext application =
        yarn.client().createApplication().getApplicationSubmissionContext();
    application.setUnmanagedAM(true);
    application.setResource(Resource.newInstance(128, 1));
    application.setAMContainerSpec(Records.newRecord(ContainerLaunchContext.class));
    yarn.client().killApplication(yarn.client().submitApplication(application));
    return application.getApplicationId().toString();
  }

  private static long sumOverNodes(Sandbox sandbox, String metric) throws IOException {
    long sum = 0;
    for (Daemon node : sandbox.all(Role.NODE_MANAGER)) {
      sum += bean(node, "Hadoop:service=NodeManager,name=Crossfade").path(metric).asLong();
    }
    return sum;
  }

  /** Hadoop caches its beans, so this makes a call that nobody else does, and waits to see it. */
  private static long callsSoFar(Sandbox sandbox, Yarn yarn) throws Exception {
    Callable<JsonNode> calls =
        () ->
            bean(
                sandbox.first(Role.NAME_NODE), "Hadoop:service=NameNode,name=RpcDetailedActivity*");
    long markers = calls.call().path("GetFsStatsNumOps").asLong();
    FileSystem.get(yarn.conf()).getStatus();
    JsonNode fresh = await().until(calls, now -> now.path("GetFsStatsNumOps").asLong() > markers);
    long sum = 0;
    for (Map.Entry<String, JsonNode> call : fresh.properties()) {
      if (call.getKey().endsWith("NumOps") && !CALLS_OF_DATA_NODES.contains(call.getKey())) {
        sum += call.getValue().asLong();
      }
    }
    return sum;
  }

  private static JsonNode bean(Daemon daemon, String query) throws IOException {
    return new ObjectMapper().readTree(daemon.jmx(query)).at("/beans/0");
  }
}
