package dev.crossfade.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Labels;
import dev.crossfade.it.support.Puppet;
import dev.crossfade.it.support.Spec;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Distribution;
import dev.crossfade.sandbox.Role;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.RenewDelegationTokenRequest;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.Priority;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.api.records.Token;
import org.apache.hadoop.yarn.api.records.YarnApplicationState;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Applications, tokens and node labels through a ResourceManager's upgrade and downgrade. */
class ManagerStateIT {
  private static final Role MANAGER = Role.RESOURCE_MANAGER;
  private static final String STORES = "org.apache.hadoop.yarn.server.resourcemanager.recovery.";
  private static final String REFUSAL = "fit for Hadoop 2.7, which cannot recover ";
  private static final String LABEL = "fast";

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
    private Puppet submitAndDowngrade(Daemon manager) throws Exception {
      node.kill();
      manager.upgradeTo(newer);
      await().ignoreExceptions().until(yarn::nodes, Objects::nonNull);
      Puppet waiting = yarn.submit(withProtobufCredentials(labelled()));
      manager.downgradeTo(older);
      node.start();
      return waiting;
    }

    @Test
    @Tag("extended")
    void stock27TakesEndedForFailedAndMakesEveryLabelExclusive() throws Exception {
      Daemon manager = startAlone(newer);
      Puppet ended = end();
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
      Puppet running = yarn.submit(labelled());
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

  abstract static class Managers {
    final Distribution older;
    final Distribution newer;
    Sandbox sandbox;
    Yarn yarn;
    Daemon node;

    Managers(Distribution older, Distribution newer) {
      this.older = older;
      this.newer = newer;
    }

    @BeforeEach
    void create(@TempDir Path folder) throws IOException {
      sandbox = Sandbox.in(folder).set("fs.defaultFS", "file:///");
      Labels.enable(sandbox, LABEL);
    }

    @AfterEach
    void close() {
      if (yarn != null) {
        yarn.close();
      }
      sandbox.close();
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
      start();
      Puppet early = yarn.submit(labelled());
      early.master();

      patched.upgradeTo(newer);
      old.stop();
      assertThat(sandbox.active(MANAGER)).isSameAs(patched);
      old.start();
      assertRunning(early, 1);
      Puppet byPath = yarn.submit(byPath());
      byPath.master();
      Puppet retried = runFourAttempts();
      Puppet ended = end();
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
      Puppet byPath = yarn.submit(byPath());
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
      Daemon manager = startAlone(newer);
      Labels.add(yarn, "common", false);
      Puppet retried = runFourAttempts();

      manager.javaOptions(Hadoops.AGENT).restart();

      assertRunning(retried, 4);
      assertNothingIsRefused();
      assertThat(Labels.all(yarn)).containsExactly("common", LABEL, "shared");
    }

    Daemon startAlone(Distribution hadoop) throws Exception {
      Daemon manager = sandbox.add(MANAGER, hadoop);
      start();
      return manager;
    }

    private void start() throws Exception {
      // A stock one can stop its heartbeats when its ResourceManager changes.
      node = sandbox.add(Role.NODE_MANAGER, older).javaOptions(Hadoops.AGENT);
      sandbox.start();
      yarn = new Yarn(sandbox);
      Labels.add(yarn, LABEL, true);
      Labels.put(yarn, node.nodeId(), LABEL);
    }

    static Spec labelled() {
      return new Spec().with(application -> application.setNodeLabelExpression(LABEL));
    }

    private static Spec byPath() {
      return labelled().with(application -> application.setQueue("root.default"));
    }

    static Spec withProtobufCredentials(Spec spec) throws IOException {
      DataOutputBuffer bytes = new DataOutputBuffer();
      new Credentials().writeTokenStorageToStream(bytes, Credentials.SerializedFormat.PROTOBUF);
      ByteBuffer tokens = ByteBuffer.wrap(bytes.getData(), 0, bytes.getLength());
      return spec.with(application -> application.getAMContainerSpec().setTokens(tokens));
    }

    static Spec onARack() {
      List<ResourceRequest> requests =
          Stream.of(ResourceRequest.ANY, "/default-rack")
              .map(
                  place ->
                      ResourceRequest.newInstance(
                          Priority.newInstance(0), place, Resource.newInstance(128, 1), 1))
              .toList();
      return new Spec().with(application -> application.setAMContainerResourceRequests(requests));
    }

    /** A service whose failures are soon forgotten, so that it has more attempts than its limit. */
    Puppet runFourAttempts() throws Exception {
      Puppet service =
          yarn.submit(
              labelled().with(application -> application.setAttemptFailuresValidityInterval(1)));
      for (int attempt = 1; attempt < 4; attempt++) {
        service.master(attempt).kill();
      }
      service.master(4);
      return service;
    }

    Puppet end() throws Exception {
      Puppet ended = yarn.submit(new Spec().with(application -> application.setUnmanagedAM(true)));
      ended.finish(FinalApplicationStatus.ENDED);
      await()
          .until(() -> ended.report().getYarnApplicationState() == YarnApplicationState.FINISHED);
      return ended;
    }

    FinalApplicationStatus statusOf(Puppet application) {
      return await()
          .ignoreExceptions()
          .until(application::report, Objects::nonNull)
          .getFinalApplicationStatus();
    }

    /** The ResourceManager has found the attempt's container again, and it is the same process. */
    void assertRunning(Puppet application, int attempt) throws Exception {
      await()
          .ignoreExceptionsInstanceOf(IOException.class)
          .until(
              () ->
                  application.report().getApplicationResourceUsageReport().getNumUsedContainers()
                      == 1);
      assertThat(application.report().getCurrentApplicationAttemptId().getAttemptId())
          .isEqualTo(attempt);
      assertThat(application.master(attempt).isAlive()).isTrue();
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
