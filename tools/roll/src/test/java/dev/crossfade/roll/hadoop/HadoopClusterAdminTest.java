package dev.crossfade.roll.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.RecordedCluster;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.Limits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** The roll's checks, on the recorded replies of real daemons. */
class HadoopClusterAdminTest {
  @Nested
  class OnHadoop27 extends Checks {
    OnHadoop27() {
      super("2.7.3");
    }
  }

  @Nested
  class OnHadoop33 extends Checks {
    OnHadoop33() {
      super("3.3.6");
    }

    @Test
    void aDaemonWithoutTheAgentIsUnhealthy() throws IOException {
      Target withAgent = new Target("3.3.6", "", true, false);
      assertThat(unhealthy(withAgent, "namenode-2")).isEmpty();

      cluster.beans("namenode-2").remove("Crossfade:name=Patches");

      assertThat(unhealthy(withAgent, "namenode-2"))
          .containsExactly("it runs Hadoop 3 without the agent");
    }

    @Test
    void aDaemonThatCannotBeDowngradedSaysWhy() throws IOException {
      List<RollMember> manager = members("resourcemanager-1");
      cluster.bean("resourcemanager-1", "Storage").put("CanGoBack", true);
      assertThat(admin.downgradeObstacles(manager, "2.7.3")).isEmpty();

      cluster
          .bean("resourcemanager-1", "Storage")
          .put("CanGoBack", false)
          .put("Reason", "Committed.");

      assertThat(admin.downgradeObstacles(manager, "2.7.3").values())
          .containsExactly("it cannot go back to Hadoop 2. Committed.");
    }
  }

  abstract static class Checks {
    private static final String[] ALL_BUT_JOURNAL_NODES = {
      "namenode-1",
      "namenode-2",
      "resourcemanager-1",
      "resourcemanager-2",
      "datanode-1",
      "datanode-2",
      "nodemanager-1"
    };

    private final String version;
    private final Target target;
    private final Limits limits = new Limits();
    RecordedCluster cluster;
    HadoopClusterAdmin admin;

    Checks(String version) {
      this.version = version;
      this.target = new Target(version, "", false, false);
    }

    @BeforeEach
    void start() throws IOException {
      cluster = new RecordedCluster(version);
      List<String> journalNodeWebs =
          Stream.of(1, 2, 3).map(i -> cluster.webAddress("journalnode-" + i)).toList();
      admin = new HadoopClusterAdmin(cluster.conf(), journalNodeWebs, limits);
    }

    @AfterEach
    void stop() throws IOException {
      admin.close();
      cluster.close();
    }

    @Test
    void oneJournalNodeOfThreeMayStopAndTwoMayNot() throws IOException {
      assertThat(obstacles("journalnode-1")).isEmpty();
      assertThat(obstacles("journalnode-1", "journalnode-2"))
          .hasSize(2)
          .containsOnly("only 1 of 3 JournalNodes would take edits");
    }

    @Test
    void aJournalNodeThatIsDownOrTakesNoEditsIsNoPartOfTheQuorum() throws IOException {
      cluster.giveUpThirdJournalNode();
      assertThat(obstacles("journalnode-1"))
          .containsExactly("only 1 of 3 JournalNodes would take edits");
      assertThat(obstacles("journalnode-3")).isEmpty();

      cluster.stop("journalnode-2");
      assertThat(obstacles("journalnode-3"))
          .containsExactly("only 1 of 3 JournalNodes would take edits");
    }

    @Test
    void aDataNodeMayNotStopWhileItsBlocksCannotBeListed() throws IOException {
      // The recorded NameNode refuses every call that could list them.
      assertThat(obstacles("datanode-1"))
          .singleElement()
          .asString()
          .startsWith("its blocks are unknown")
          .contains("was not recorded");
    }

    @Test
    void theActiveNameNodeMayStopOnlyAfterAFailoverToAFitStandby() throws IOException {
      Optional<ClusterAdmin.UndoLog> mayAct = Optional.of((subject, value) -> {});
      assertThat(obstacles("namenode-2")).isEmpty();
      assertThat(obstacles("namenode-1"))
          .containsExactly("it is the active NameNode. Fail over first");

      cluster.bean("namenode-2", "NameNodeInfo").put("Safemode", "Safe mode is ON.");
      assertThat(admin.obstacles(members("namenode-1"), Set.of(), mayAct).values())
          .containsExactly("Safe mode is ON.");

      cluster.stop("namenode-2");
      assertThat(admin.obstacles(members("namenode-1"), Set.of(), mayAct).values())
          .containsExactly("no standby can take over");
    }

    @Test
    void twoActiveNameNodesStopEverything() throws IOException {
      assertThat(admin.health().missingBlocks).isZero();

      cluster.bean("namenode-2", "NameNodeStatus").put("State", "active");

      assertThatThrownBy(admin::health).hasMessageStartingWith("2 NameNodes are active");
      assertThat(obstacles("namenode-2"))
          .singleElement()
          .asString()
          .startsWith("2 NameNodes are active");
    }

    @Test
    void theLastResourceManagerMayNotStop() throws IOException {
      assertThat(obstacles("resourcemanager-1")).isEmpty();

      cluster.stop("resourcemanager-2");

      assertThat(obstacles("resourcemanager-1"))
          .containsExactly("no other ResourceManager can take over");
    }

    @Test
    void daemonsAreHealthyOnlyOnTheWantedRelease() throws IOException {
      assertThat(unhealthy(target, ALL_BUT_JOURNAL_NODES)).isEmpty();
      assertThat(admin.versionOf(members("journalnode-1").get(0))).isEqualTo(version);
      assertThat(unhealthy(new Target("3.4.1", "", false, false), ALL_BUT_JOURNAL_NODES))
          .hasSize(ALL_BUT_JOURNAL_NODES.length)
          .containsOnly("it runs Hadoop " + version + ", not 3.4.1");
    }

    @Test
    void aWorkerIsUnhealthyUntilItsMasterHearsFromItsNewProcess() throws IOException {
      cluster.bean("datanode-1", "Runtime").put("Uptime", 1);
      cluster.bean("nodemanager-1", "Runtime").put("StartTime", Long.MAX_VALUE);

      assertThat(unhealthy(target, "datanode-1", "nodemanager-1"))
          .hasSize(2)
          .allMatch(reason -> reason.endsWith("has not heard from it since its start"));
    }

    @Test
    void aStandbyIsUnhealthyUntilTheDataNodesHaveRegistered() throws IOException {
      cluster.bean("namenode-2", "NameNodeInfo").put("LiveNodes", "{}");

      assertThat(unhealthy(target, "namenode-2"))
          .singleElement()
          .asString()
          .endsWith("has not registered with it");
    }

    @Test
    void aDataNodeThatRefusesMayStillBeHeardByItsNameNode() throws IOException {
      List<RollMember> node = members("datanode-1");
      assertThat(admin.probe(node).values()).containsExactly(Liveness.UP);

      cluster.stop("datanode-1");

      assertThat(admin.probe(node).values()).containsExactly(Liveness.DOWN);
      assertThat(admin.heardByMasters(node)).containsExactlyElementsOf(node);
    }

    List<String> obstacles(String... daemons) throws IOException {
      return List.copyOf(admin.obstacles(members(daemons), Set.of(), Optional.empty()).values());
    }

    List<String> unhealthy(Target wanted, String... daemons) throws IOException {
      Map<RollMember, Target> targets = new HashMap<>();
      members(daemons).forEach(member -> targets.put(member, wanted));
      return List.copyOf(admin.unhealthy(targets).values());
    }

    List<RollMember> members(String... daemons) throws IOException {
      List<RollMember> members = new ArrayList<>();
      for (String daemon : daemons) {
        Role role = RollMember.roleNamed(daemon.replaceFirst("-.*", ""));
        members.add(
            switch (role) {
              case JOURNAL_NODE -> RollMember.at(role, "", cluster.rpcAddress(daemon));
              case NAME_NODE -> RollMember.at(role, "sandbox", cluster.rpcAddress(daemon));
              case DATA_NODE -> {
                var id = cluster.dataNodeId(daemon);
                String address = id.getHostName() + ":" + id.getXferPort();
                yield new RollMember(
                    role, "", id.getHostName(), address, id.getDatanodeUuid(), "", version);
              }
              default -> RollMember.at(role, "", cluster.webAddress(daemon));
            });
      }
      return members;
    }
  }
}
