package dev.crossfade.roll.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.RecordedCluster;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Limits;
import java.io.IOException;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plan starts from, on the recorded replies of real daemons. */
class InventoryReaderTest {
  private RecordedCluster cluster;

  @AfterEach
  void stop() throws IOException {
    cluster.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void findsEveryDaemonWithItsVersion(String version) throws IOException {
    cluster = new RecordedCluster(version);

    Inventory found = read();

    assertThat(found.gaps).isEmpty();
    assertThat(found.dead).isEmpty();
    assertThat(found.members).hasSize(12).allMatch(member -> member.version.equals(version));
    assertThat(found.members)
        .filteredOn(member -> member.role == Role.DATA_NODE)
        .allMatch(member -> member.domain.equals("/default-rack"))
        .extracting(member -> member.id)
        .containsExactlyInAnyOrder(
            cluster.dataNodeId("datanode-1").getDatanodeUuid(),
            cluster.dataNodeId("datanode-2").getDatanodeUuid());
    assertThat(found.active)
        .filteredOn(member -> member.role != Role.FAILOVER_CONTROLLER)
        .extracting(member -> member.address)
        .containsExactlyInAnyOrder(
            cluster.rpcAddress("namenode-1"), cluster.webAddress("resourcemanager-1"));
  }

  @Test
  void twoActiveNameNodesLeaveTheDataNodesUnknown() throws IOException {
    cluster = new RecordedCluster("3.3.6");
    cluster.bean("namenode-2", "NameNodeStatus").put("State", "active");

    Inventory found = read();

    assertThat(found.gaps)
        .containsExactly("no single NameNode of sandbox is active, so its workers are unknown");
    assertThat(found.members).noneMatch(member -> member.role == Role.DATA_NODE);
  }

  @Test
  void anObserverNeedsNoControllerAndAStandbyDoes() throws IOException {
    cluster = new RecordedCluster("3.3.6");
    cluster.bean("namenode-2", "NameNodeStatus").put("State", "observer");

    assertThat(read(member -> true).members)
        .filteredOn(member -> !member.group.isEmpty())
        .extracting(member -> member.role + " " + member.id + " " + member.observer)
        .containsExactly(
            "namenode " + cluster.rpcAddress("namenode-1") + " false",
            "zkfc " + cluster.rpcAddress("namenode-1") + " false",
            "namenode " + cluster.rpcAddress("namenode-2") + " true");
  }

  @Test
  void aRouterOrAnotherNameNodeIsNotTakenForTheNameNode() throws IOException {
    cluster = new RecordedCluster("3.3.6");
    cluster.bean("namenode-1", "NameNodeStatus").put("HostAndPort", "localhost:1");
    cluster
        .bean("namenode-2", "NameNodeInfo")
        .put("modelerType", "org.apache.hadoop.hdfs.server.federation.metrics.NamenodeBeanMetrics");

    assertThat(read().unreachable.values())
        .containsExactly(
            "it does not answer: it is the NameNode at localhost:1, and not at "
                + cluster.rpcAddress("namenode-1"),
            "it does not answer: it is a Router, and not a NameNode");
  }

  /** The recording has no ZKFCs. */
  private Inventory read() throws IOException {
    return read(member -> member.role != Role.FAILOVER_CONTROLLER);
  }

  private Inventory read(Predicate<RollMember> probed) throws IOException {
    List<String> journalNodeWebs =
        Stream.of(1, 2, 3).map(i -> cluster.webAddress("journalnode-" + i)).toList();
    try (HadoopClusterAdmin admin =
        new HadoopClusterAdmin(cluster.conf(), journalNodeWebs, new Limits())) {
      return admin.inventory(probed);
    }
  }
}
