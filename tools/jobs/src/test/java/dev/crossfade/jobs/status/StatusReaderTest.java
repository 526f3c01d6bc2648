package dev.crossfade.jobs.status;

import static dev.crossfade.jobs.status.SampleCluster.NODE;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each test takes one cluster through several states, as a start costs more than a status. */
class StatusReaderTest {
  private static final Instant AN_HOUR_AGO = Instant.now().minus(Duration.ofHours(1));
  private static final String RUNTIME = "Hadoop:service=NodeManager,name=Crossfade,runtime=";

  @TempDir Path directory;
  private SampleCluster cluster;
  private ClusterStatus status;

  @AfterEach
  void stop() throws IOException {
    cluster.close();
  }

  /** The phase, and each blocker, warning and unknown part. */
  private String read() {
    status =
        StatusReader.read(
            cluster.conf(), AN_HOUR_AGO.minusSeconds(1), Optional.empty(), Optional.empty());
    return Stream.of(
            Stream.of(status.phase.toString()),
            status.blockers.stream().map(it -> it.id + "=" + it.count),
            status.warnings.stream().map(it -> "!" + it.id + "=" + it.count),
            status.unknown.keySet().stream().map(part -> "?" + part))
        .flatMap(words -> words)
        .collect(joining(" "));
  }

  private ObjectNode nameNode() {
    return cluster.replies.bean("namenode-1", "NameNodeInfo");
  }

  private void commit(String... daemons) {
    List.of(daemons).forEach(it -> cluster.replies.settings(it).put(Names.FORMATS, "hadoop3"));
  }

  @Test
  void onHadoop2TheNodesBlockTheRoll() throws IOException {
    cluster = new SampleCluster("2.7.3", directory);
    assertThat(read()).isEqualTo("install");
    assertThat(status.policy.defaultRuntime).as("from the node's settings").isEqualTo("hadoop2");

    cluster.addNode();
    cluster.replies.beans(cluster.addNode()).removeAll();
    cluster.replies.beans(cluster.addNode()).remove(RUNTIME + "hadoop3");
    cluster.plugin(cluster.addNode()).put("tag.ObserveOnly", "true");
    cluster.replies.forbid(cluster.addNode());
    assertThat(read())
        .isEqualTo(
            "install no-answer=1 no-plugin=1 observe-only=1 no-hadoop3-runtime=1"
                + " runtimes-differ=1");
    assertThat(status.nodes).extracting(it -> it.addresses.size()).containsExactly(2, 1, 1, 1, 1);

    cluster.replies.stop("namenode-1");
    assertThat(read()).startsWith("unknown no-answer=2 no-plugin=1").endsWith("?hdfs");

    cluster.replies.bean("namenode-2", "NameNodeInfo").put("SoftwareVersion", "3.3.6");
    assertThat(read()).as("both versions prove a roll").matches("roll .*daemons=8 \\?hdfs");
  }

  @Test
  void onHadoop3EachPhaseEndsWithItsOwnWork() throws IOException {
    cluster = new SampleCluster("3.3.6", directory);
    nameNode().putObject("RollingUpgradeStatus").put("finalizeTime", 0);
    assertThat(read()).isEqualTo("finalize rolling-upgrade=1");

    nameNode().putNull("RollingUpgradeStatus");
    assertThat(read()).isEqualTo("switch hadoop2-default=1 no-runs=1");

    cluster.records.add("ann", "report", "hadoop3", AN_HOUR_AGO);
    cluster.records.add("ann", "report", "hadoop2", AN_HOUR_AGO.minusSeconds(2));
    cluster.records.write();
    cluster.publish("default hadoop3");
    assertThat(read()).isEqualTo("switch");

    cluster.records.add("bob", "load", "hadoop2", AN_HOUR_AGO);
    cluster.records.write();
    cluster.hold("bob", "load");
    cluster.publish("default hadoop3\nuse hadoop2 when user=cy\nuse hadoop3 when user=di");
    assertThat(read()).isEqualTo("switch hadoop2-rules=1 holds=1 hadoop2-runs=1");

    commit("namenode-2");
    assertThat(read()).isEqualTo("commit hadoop2-formats=6");

    commit(
        "namenode-1", "resourcemanager-1", "resourcemanager-2", "datanode-1", "datanode-2", NODE);
    assertThat(read()).isEqualTo("retire hadoop2-rules=1 holds=1 hadoop2-runs=1 hadoop2-runtime=1");

    cluster.replies.beans(NODE).remove(RUNTIME + "hadoop2");
    assertThat(read()).isEqualTo("done !rules-skipped=1");

    cluster.replies.forbid(NODE);
    assertThat(read()).as("its runtimes are unknown").startsWith("retire no-answer=1");

    cluster.replies.stop("resourcemanager-1");
    assertThat(read()).isEqualTo("unknown no-answer=1 ?yarn ?policy");
    assertThat(status.progress.total.runsMoved).isEqualTo(0.5);
  }

  @Test
  void faultsOfThePolicyAndTheRecordersAreWarnings() throws IOException {
    cluster = new SampleCluster("2.7.3", directory);
    cluster.publish("default hadoop2");
    Files.writeString(directory.resolve("policy/000002"), "default hadoop9");
    cluster.records.add("ann", "report", "hadoop2", AN_HOUR_AGO);
    cluster.records.write();
    try (Stream<Path> days = Files.list(directory.resolve("records/v1"))) {
      Files.writeString(days.findAny().orElseThrow().resolve("7.tsv.gz"), "not gzip");
    }
    cluster
        .plugin(NODE)
        .put("Recording", 0)
        .put("RecordsDropped", 5)
        .put("PolicyRevision", 0)
        .put("NewApplicationsRefused", 1);
    cluster.applications().putObject("apps").putArray("app").add(1).add(2).add(3);
    cluster.replies.bean("resourcemanager-1", "ClusterMetrics").put("NumLostNMs", 4);

    assertThat(read())
        .isEqualTo(
            "install !dead-workers=4 !applications-refused=1 !policy-refused=1 !policy-differs=1"
                + " !no-recorder=1 !records-late=3 !records-dropped=5"
                + " !records-damaged=1");
    assertThat(status.progress.total.runs()).isEqualTo(1);
  }
}
