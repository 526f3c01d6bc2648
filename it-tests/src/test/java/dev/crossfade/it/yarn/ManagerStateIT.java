package dev.crossfade.it.yarn;

import static dev.crossfade.it.support.StorageBean.awaitCannotGoBack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Labels;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.RenewDelegationTokenRequest;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Applications, tokens and node labels through a ResourceManager's upgrade and downgrade. */
class ManagerStateIT {
  private static final String STORES = "org.apache.hadoop.yarn.server.resourcemanager.recovery.";
  private static final String REFUSAL = "readable by Hadoop 2.7, which cannot recover ";

  @Nested
  class MainPair extends Managers {
    MainPair() {
      super(Hadoops.OLD, Hadoops.NEW);
    }

    @Test
    void stock27DiesOnAnApplicationThatLostItsFirstAttempt() throws Exception {
      Daemon manager = startAlone(newer);
      runFourAttempts();
      await().until(() -> manager.log().contains("Removing info for attempt"));

      assertThatThrownBy(() -> manager.downgradeTo(older)).hasMessageContaining("did not start");
      assertThat(manager.log()).contains("NullPointerException", "RMAppAttemptImpl.recover");
    }

    @Test
    @Tag("extended")
    void aWaitingApplicationWithProtobufCredentialsStartsOn27OnlyWithTheAgent() throws Exception {
      Daemon manager = startAlone(older);
      assertThat(submitAndDowngrade(manager.javaOptions(Hadoops.AGENT)).master().isAlive())
          .isTrue();

      submitAndDowngrade(manager.javaOptions());

      await().until(() -> manager.log().contains("Unknown version 1 in token storage"));
    }

    /** With the node down, as a launch would rewrite the credentials. */
    private ScriptedAppMaster submitAndDowngrade(Daemon manager) throws Exception {
      node.kill();
      manager.upgradeTo(newer);
      await().ignoreExceptions().until(yarn::nodes, Objects::nonNull);
      ScriptedAppMaster waiting = yarn.submit(withProtobufCredentials(labelled()));
      manager.downgradeTo(older);
      node.start();
      return waiting;
    }

    @Test
    @Tag("extended")
    void stock27TakesEndedForFailedAndMakesEveryLabelExclusive() throws Exception {
      Daemon manager = startAlone(newer);
      ScriptedAppMaster ended = end();
      Labels.add(yarn, "shared", false);

      manager.downgradeTo(older);
      assertThat(statusOf(ended)).isEqualTo(FinalApplicationStatus.FAILED);
      manager.upgradeTo(newer);
      assertThat(yarn.client().getClusterNodeLabels()).hasSize(2).allMatch(NodeLabel::isExclusive);
    }

    @Test
    @Tag("extended")
    void whatOnlyLaterVersionsHoldIsRefusedUntilTheCommit() throws Exception {
      Daemon manager = startAlone(older).javaOptions(Hadoops.AGENT);
      String kind = "yarn.node-labels.configuration-type";
      assertThatThrownBy(() -> manager.set(kind, "distributed").upgradeTo(newer))
          .hasMessageContaining(
              REFUSAL + "the state that " + kind + "=distributed writes. Set it to centralized");
      manager.set(kind, "centralized").start();
      assertThatThrownBy(() -> Labels.add(yarn, "shared", false))
          .hasMessageContaining(REFUSAL + "the non-exclusive node label shared");
      assertThatThrownBy(() -> yarn.submit(onARack()))
          .hasStackTraceContaining(REFUSAL + "a choice of nodes or racks");
      assertThat(Labels.all(yarn)).containsExactly(LABEL);
      ScriptedAppMaster running = yarn.submit(labelled());
      running.master();

      manager.set("crossfade.formats", "hadoop3").restart();
      assertRunning(running, 1);
      assertNothingIsRefused();
    }

    @Test
    @Tag("extended")
    void splitZooKeeperNodesAreRefused() throws Exception {
      sandbox.addHaYarn(older);
      sandbox.start();
      String split = "yarn.resourcemanager.zk-appid-node.split-index";
      Daemon standby = sandbox.standby(MANAGER);
      Daemon active = sandbox.active(MANAGER);
      standby.set(split, "2").javaOptions(Hadoops.AGENT).upgradeTo(newer);

      active.stop();
      await().until(() -> standby.log().contains(REFUSAL + "the state that " + split + "=2"));
      active.start();
      assertThat(sandbox.active(MANAGER)).isSameAs(active);
    }
  }

  @Nested
  @Tag("extended")
  class From27To35 extends Managers {
    From27To35() {
      super(Hadoops.OLD, Hadoops.release("3.5.0"));
    }
  }

  @Nested
  @Tag("extended")
  class NewestPair extends Managers {
    NewestPair() {
      super(Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
    }

    @Test
    void nothingIsRefusedThat210Holds() throws Exception {
      startAlone(older).javaOptions(Hadoops.AGENT).upgradeTo(newer);

      assertNothingIsRefused();
    }
  }

  abstract static class Managers extends ManagerCluster {
    Managers(Distribution older, Distribution newer) {
      super(older, newer);
    }

    @Test
    void aMixedPairFailsOverBothWaysOnZooKeeper() throws Exception {
      failOverBothWays("ZKRMStateStore");
    }

    @Test
    @Tag("extended")
    void aMixedPairFailsOverBothWaysOnAFileSystem() throws Exception {
      failOverBothWays("FileSystemRMStateStore");
    }

    private void failOverBothWays(String store) throws Exception {
      sandbox.addHaYarn(older);
      sandbox.set("yarn.resourcemanager.store.class", STORES + store);
      Daemon old = sandbox.first(MANAGER);
      Daemon patched = sandbox.all(MANAGER).get(1).javaOptions(Hadoops.AGENT);
      start(older);
      ScriptedAppMaster early = yarn.submit(labelled());
      early.master();

      patched.upgradeTo(newer);
      old.stop();
      assertThat(sandbox.active(MANAGER)).isSameAs(patched);
      old.start();
      assertRunning(early, 1);
      ScriptedAppMaster byPath = yarn.submit(byPath());
      byPath.master();
      ScriptedAppMaster retried = runFourAttempts();
      ScriptedAppMaster ended = end();
      Labels.add(yarn, "big", true);
      Labels.put(yarn, "localhost:1", "big");
      Token token =
          yarn.client()
              .getRMDelegationToken(
                  new Text(UserGroupInformation.getLoginUser().getShortUserName()));

      for (Daemon expected : List.of(old, patched)) {
        assertThat(sandbox.failOver(MANAGER)).isSameAs(expected);
        assertRunning(early, 1);
        assertRunning(byPath, 1);
        assertRunning(retried, 4);
        assertThat(statusOf(ended))
            .isEqualTo(
                expected.distribution().equals(Hadoops.OLD)
                    ? FinalApplicationStatus.SUCCEEDED
                    : FinalApplicationStatus.ENDED);
        assertThat(Labels.all(yarn)).containsExactly("big", LABEL);
        assertThat(Labels.of(yarn, node.nodeId())).containsExactly(LABEL);
        assertThat(Labels.of(yarn, "localhost:1")).containsExactly("big");
        assertThat(renew(token)).isPositive();
        yarn.submit(labelled()).master();
      }
    }

    @Test
    @Tag("extended")
    void stockHadoop2KillsAnApplicationWhoseQueueIsAPath() throws Exception {
      Daemon manager = startAlone(newer);
      ScriptedAppMaster byPath = yarn.submit(byPath());
      byPath.master();

      manager.downgradeTo(older);

      await()
          .ignoreExceptions()
          .untilAsserted(
              () ->
                  assertThat(byPath.report().getDiagnostics())
                      .contains("killed on recovery", "root.default"));
    }

    @Test
    @Tag("extended")
    void aClusterThatWasAlreadyOnHadoop3KeepsItsFeatures() throws Exception {
      Daemon manager = sandbox.add(MANAGER, newer);
      start(newer);
      Labels.add(yarn, "common", false);
      ScriptedAppMaster retried = runFourAttempts();

      manager.javaOptions(Hadoops.AGENT).restart();

      assertRunning(retried, 4);
      awaitCannotGoBack(manager, "Nothing shows that this storage came from Hadoop 2");
      assertNothingIsRefused();
      assertThat(Labels.all(yarn)).containsExactly("common", LABEL, "shared");
    }

    void assertNothingIsRefused() throws Exception {
      await().ignoreExceptions().until(yarn::nodes, Objects::nonNull);
      Labels.add(yarn, "shared", false);
      assertThat(Labels.all(yarn)).contains("shared");
      assertThat(yarn.submit(onARack()).report().getFinalApplicationStatus())
          .isEqualTo(FinalApplicationStatus.UNDEFINED);
    }

    private long renew(Token token) throws Exception {
      return ClientRMProxy.createRMProxy(yarn.conf(), ApplicationClientProtocol.class)
          .renewDelegationToken(RenewDelegationTokenRequest.newInstance(token))
          .getNextExpirationTime();
    }
  }
}
