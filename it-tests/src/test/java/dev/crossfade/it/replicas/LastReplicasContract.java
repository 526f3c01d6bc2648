package dev.crossfade.it.replicas;

import static dev.crossfade.it.replicas.SimulatedWriter.LARGE;
import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Limits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo.AdminStates;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** What the check must answer on any NameNode, and where {@link BalancerList} is wrong. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class LastReplicasContract {
  static final String SOLE = "1 blocks have no other live replica";

  private final String version;
  private final boolean hasAgent;
  private final Map<String, String> undoLog = new LinkedHashMap<>();
  private Limits limits;
  private HadoopClusterAdmin admin;
  SimulatedHdfs hdfs;
  DistributedFileSystem files;
  SimulatedDataNode a;
  SimulatedDataNode b;
  SimulatedDataNode c;

  LastReplicasContract(String version, boolean hasAgent) {
    this.version = version;
    this.hasAgent = hasAgent;
  }

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    hdfs = new SimulatedHdfs(directory, version);
    if (hasAgent) {
      hdfs.nameNode.javaOptions(Hadoops.AGENT);
    }
    hdfs.start();
    files = hdfs.files();
    a = hdfs.addDataNode();
    b = hdfs.addDataNode();
    c = hdfs.addDataNode();
  }

  @BeforeEach
  void beginWithEmptyNodes() throws IOException {
    files.delete(path("/t"), true);
    files.mkdirs(path("/t"));
    hdfs.setState(b, AdminStates.NORMAL);
    for (SimulatedDataNode node : hdfs.dataNodes()) {
      node.setSilent(false);
      node.heartbeat();
      node.report(List.of());
    }
    undoLog.clear();
    limits = new Limits();
    admin = new HadoopClusterAdmin(hdfs.conf(), List.of(), limits);
  }

  @AfterEach
  void closeAdmin() throws IOException {
    admin.close();
  }

  @AfterAll
  void stop() throws IOException {
    hdfs.close();
  }

  @Test
  void theOnlyReplicaMayNotStopHoweverSmallItIs() throws IOException {
    write("shared", a, b).close(LARGE);
    SimulatedWriter small = write("small", a).close(1);

    assertThat(whyNot(a)).isEqualTo(SOLE + ", such as blk_" + small.block().getBlockId());
    assertThat(whyNot(b)).isEmpty();
    assertThat(balancerListClears(a)).isEqualTo(version.matches("2\\.(7\\.[4-9]|10\\..*)"));
  }

  @Test
  void holdersOfABlockTakeTurnsEvenIfLastReplicasMayStop() throws IOException {
    write("shared", a, b).close(LARGE);
    assertThat(obstacles(Set.of(), a, b, c)).containsOnlyKeys(b.member());

    write("single", a).close(LARGE);
    limits.allowLastReplica = true;

    assertThat(obstacles(Set.of(), a, b, c))
        .containsOnlyKeys(b.member())
        .allSatisfy((node, why) -> assertThat(why).endsWith("other replicas in this batch"));
  }

  @Test
  void aNodeThatIsDownOrSilentIsNoSpare() throws IOException {
    write("shared", a, b).close(LARGE);
    assertThat(obstacles(Set.of(b.member()), a).get(a.member())).startsWith(SOLE);
    assertThat(whyNot(a)).isEmpty();

    b.setSilent(true);

    await().until(() -> whyNot(a).startsWith(SOLE));
    assertThat(whyNot(b)).isEmpty();
  }

  @Test
  void aCorruptReplicaIsNoSpare() throws IOException {
    SimulatedWriter file = write("shared", a, b).close(LARGE);

    file.reportCorrupt(b);

    assertThat(balancerListClears(a)).isTrue();
    assertThat(whyNot(a)).startsWith(SOLE);
    assertThat(whyNot(b)).isEmpty();
    file.reportCorrupt(a);
    assertThat(whyNot(a)).as("nothing readable is left to protect").isEmpty();
  }

  @Test
  void aNodeThatIsBeingDecommissionedIsNoSpare() throws IOException {
    write("shared", a, b).close(LARGE);

    hdfs.setState(b, AdminStates.DECOMMISSIONED);

    assertThat(balancerListClears(a)).isTrue();
    assertThat(whyNot(a)).startsWith(SOLE);
    assertThat(whyNot(b)).isEmpty();
  }

  @Test
  void aNodeInMaintenanceIsNoSpare() throws IOException {
    assumeTrue(hdfs.hasMaintenance());
    write("shared", a, b).close(LARGE);

    hdfs.setState(b, AdminStates.IN_MAINTENANCE);

    assertThat(whyNot(a)).startsWith(SOLE);
    await().until(() -> Stream.of(files.getDataNodeStats()).anyMatch(n -> n.isInMaintenance()));
    assertThat(balancerListClears(a)).isTrue();
    assertThat(whyNot(a)).startsWith(SOLE);
  }

  @Test
  void aReplicaThatIsToBeDeletedIsNoSpare() throws IOException {
    write("shared", a, b).close(LARGE);

    files.setReplication(path("/t/shared"), (short) 1);

    await().until(() -> balancerListClears(a) && balancerListClears(b));
    // Only the agent can tell which of the two it is.
    assertThat(Stream.of(whyNot(a), whyNot(b)).filter(why -> why.startsWith(SOLE)))
        .hasSize(hasAgent ? 1 : 2);
  }

  @Test
  void theLastNodeOfAPipelineMayNotStop() throws IOException {
    write("wide", b, c);
    SimulatedWriter narrow = write("narrow", a);

    assertThat(balancerListClears(a)).isTrue();
    assertThat(whyNot(a)).startsWith(SOLE).endsWith("which is still being written");
    assertThat(obstacles(Set.of(), b, c)).containsOnlyKeys(c.member());
    narrow.close(LARGE);
    assertThat(whyNot(a)).startsWith(SOLE).doesNotContain("written");
  }

  @Test
  void aFailoverHidesNothing() throws IOException {
    write("shared", b, c).close(LARGE);
    write("single", a).close(LARGE);

    hdfs.failOver();

    assertThat(balancerListClears(a)).isEqualTo(version.startsWith("3"));
    assertThat(whyNot(a)).startsWith(SOLE);
    assertThat(whyNot(b)).as("it needs no block report").isEmpty();
  }

  @Test
  void afterAFailoverASurplusReplicaMayBeGoneAlready() throws IOException {
    keepSurplusThroughAFailover();

    assertThat(balancerListClears(a)).isTrue();
    assertThat(rollAsks(a)).startsWith(SOLE).endsWith("a surplus replica");
    assertThat(replicationOf("surplus")).isEqualTo(1);
  }

  void keepSurplusThroughAFailover() throws IOException {
    write("surplus", a, b).close(LARGE);
    files.setReplication(path("/t/surplus"), (short) 1);
    hdfs.failOver();
  }

  @Test
  void snapshotsKeepTheirBlocksAndTheirReplication() throws IOException {
    write("lowered", b, c).close(LARGE);
    write("deleted", a).close(LARGE);
    files.allowSnapshot(path("/t"));
    files.createSnapshot(path("/t"), "s");
    try {
      files.setReplication(path("/t/lowered"), (short) 1);
      files.delete(path("/t/deleted"), false);
      write("deleted", c).close(LARGE);

      assertThat(rollAsks(a)).startsWith(SOLE);
      assertThat(undoLog).as("the new file of that name is another").isEmpty();
      assertThat(whyNot(b)).isEmpty();
    } finally {
      files.deleteSnapshot(path("/t"), "s");
    }
  }

  @Test
  void aGroupNeedsAsManyGoodPartsAsItHasDataBlocks() throws IOException {
    assumeTrue(version.startsWith("3"));
    files.enableErasureCodingPolicy("XOR-2-1-1024k");
    files.setErasureCodingPolicy(path("/t"), "XOR-2-1-1024k");
    SimulatedWriter group = write("group", a, b, c);
    assertThat(obstacles(Set.of(), a, b, c)).containsOnlyKeys(b.member(), c.member());
    group.close(LARGE);
    write("short", a, b, c).close(1);
    assertThat(obstacles(Set.of(), a, b, c)).containsOnlyKeys(b.member(), c.member());

    group.reportCorrupt(b);

    assertThat(balancerListClears(b)).isTrue();
    assertThat(whyNot(b)).isEmpty();
    assertThat(rollAsks(a)).isEqualTo(SOLE + ", such as blk_" + group.block().getBlockId());
    assertThat(undoLog).isEmpty();
  }

  @Test
  void aWaitingNodeIsListedAgainOnlyWhenItsBlocksHaveBeenCopied() throws IOException {
    SimulatedWriter first = write("first", a).close(LARGE);
    assertThat(rollAsks(a)).startsWith(SOLE);
    assertThat(replicationOf("first")).isEqualTo(2);
    SimulatedWriter second = write("second", a).close(LARGE);

    assertThat(rollAsks(a)).startsWith(SOLE).endsWith("blk_" + first.block().getBlockId());
    assertThat(replicationOf("second")).isEqualTo(1);

    b.received(0, first.block());
    await().until(() -> rollAsks(a).endsWith("blk_" + second.block().getBlockId()));
    c.received(0, second.block());
    await().until(() -> rollAsks(a).isEmpty());

    files.rename(path("/t/first"), path("/t/renamed"));
    files.delete(path("/t/second"), false);
    assertThat(undoLog).hasSize(2);
    for (Map.Entry<String, String> change : undoLog.entrySet()) {
      admin.revert(change.getKey(), change.getValue());
    }
    assertThat(replicationOf("renamed")).isEqualTo(1);
  }

  @Test
  void aRestartedNodeCountsOnlyAfterItsBlockReport() throws IOException {
    assumeTrue(hasAgent);
    SimulatedWriter file = write("shared", a, b).close(LARGE);

    b.register();

    assertThat(balancerListClears(a)).isTrue();
    assertThat(whyNot(a)).startsWith(SOLE);
    assertThat(whyNot(b)).endsWith("has not sent its block report yet");
    b.report(List.of(file.block()));
    assertThat(whyNot(a)).isEmpty();
  }

  @Test
  void theAgentAnswersOnlyTheSuperuser() throws IOException {
    assumeTrue(hasAgent);
    write("single", a).close(LARGE);
    String page =
        "/fsck?blockId=none&path=crossfade-last-replicas-1%3B9000%3B" + a.member().id + "%3B%3B";

    assertThat(hdfs.nameNode.get(page + "&ugi=" + System.getProperty("user.name")))
        .contains(a.member().id + "/", "\nend\n");
    assertThat(hdfs.nameNode.get(page + "&ugi=guest"))
        .startsWith("error Access denied for user guest")
        .doesNotContain(a.member().id + "/", "\nend\n");
  }

  private SimulatedWriter write(String name, SimulatedDataNode... pipeline) throws IOException {
    return new SimulatedWriter(hdfs, "/t/" + name, pipeline);
  }

  int replicationOf(String name) throws IOException {
    return files.getFileStatus(path("/t/" + name)).getReplication();
  }

  private boolean balancerListClears(SimulatedDataNode node) throws IOException {
    return BalancerList.clears(hdfs.conf(), hdfs.address, node.info());
  }

  /** As {@code safe-to-stop} asks, knowing nothing from before. */
  private String whyNot(SimulatedDataNode node) throws IOException {
    return obstacles(Set.of(), node).getOrDefault(node.member(), "");
  }

  private Map<RollMember, String> obstacles(Set<RollMember> down, SimulatedDataNode... batch)
      throws IOException {
    try (HadoopClusterAdmin fresh = new HadoopClusterAdmin(hdfs.conf(), List.of(), limits)) {
      return fresh.obstacles(
          Stream.of(batch).map(SimulatedDataNode::member).toList(), down, Optional.empty());
    }
  }

  /** One poll of a roll, which may copy blocks. */
  String rollAsks(SimulatedDataNode node) throws IOException {
    return admin
        .obstacles(List.of(node.member()), Set.of(), Optional.of(undoLog::put))
        .getOrDefault(node.member(), "");
  }
}
