package dev.crossfade.it.plugin;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Machine;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Nodes that run as an ordinary user, while HDFS loses their state or refuses it, or YARN does. */
@Tag("extended")
class StateDirectoryFaultsIT extends MixedNodes {
  private static final String CLIENT_ACL = "security.applicationclient.protocol.acl";
  private static final org.apache.hadoop.fs.Path STATE = path("/crossfade");

  @Override
  protected void configure() throws IOException {
    sandbox.set("crossfade.launch-timeout", "20s");
    sandbox.set("yarn.resourcemanager.am.max-attempts", "1");
    sandbox.first(Role.RESOURCE_MANAGER).set("hadoop.security.authorization", "true");
    List.of(oldNode, newNode).forEach(node -> node.javaOptions("-DHADOOP_USER_NAME=yarn"));
  }

  @BeforeEach
  void giveTheNodesTheirDirectory() throws Exception {
    createDirectory();
    await().until(() -> hdfs.exists(path("/crossfade/pins")) && yarn.nodes().size() == 2);
  }

  private void createDirectory() throws IOException {
    hdfs.mkdirs(STATE);
    hdfs.setOwner(STATE, "yarn", null);
    hdfs.setPermission(STATE, new FsPermission((short) 0755));
  }

  @Test
  void aNodeThatNeverKnewTheLostDirectoryWaitsForThePinAndGetsThePolicy() throws Exception {
    Cli.policy(newNode, "set", "--default", "hadoop3").succeed();
    awaitBothDecide(ContainerSpec::new, "runtime hadoop3");
    ScriptedAppMaster application = yarn.submit(new ContainerSpec());
    Daemon holder = nodeOf(application.master().assertRanOn(Hadoops.NEW));
    Daemon otherNode = otherThan(holder);
    Container container = application.allocate(otherNode.nodeId());
    otherNode.stop();
    Path data = Path.of(otherNode.setting("hadoop.tmp.dir"));
    assertThat(data.resolve("yarn-nm-recovery/nm-aux-services/crossfade")).isNotEmptyDirectory();
    FileUtil.fullyDelete(data.resolve("yarn-nm-recovery/nm-aux-services/crossfade").toFile());
    ProcessHandle paused =
        Machine.processesIn(sandbox.directory().resolve(holder.name())).stream()
            .filter(process -> process.info().commandLine().orElse("").contains("NodeManager"))
            .findFirst()
            .orElseThrow();
    Probe waiting;
    // So the otherNode is the first to come upon the new directory.
    Machine.signal("STOP", paused);
    try {
      hdfs.delete(STATE, true);
      createDirectory();
      otherNode.start();
      waiting = application.start(container, new ContainerSpec());
      await()
          .until(() -> waiting.hasRun() || otherNode.log().contains("newer than the application"));
    } finally {
      Machine.signal("CONT", paused);
    }

    application.awaitRun(waiting).assertRanOn(Hadoops.NEW);
    application.kill();
    for (ScriptedAppMaster later : oneOnEachNode(ContainerSpec::new)) {
      later.master().assertRanOn(Hadoops.NEW);
    }
  }

  @Test
  void aLostPinThatNoNodeWritesBackIsNotGuessed() throws Exception {
    ScriptedAppMaster application = yarn.submit(ContainerSpec.requesting("hadoop3").unmanaged());
    application
        .worker(oldNode.nodeId(), ContainerSpec.requesting("hadoop3"))
        .assertRanOn(Hadoops.NEW);
    Container container = application.allocate(newNode.nodeId());
    oldNode.kill();
    try {
      hdfs.delete(path("/crossfade/pins"), true);

      assertThat(
              application
                  .awaitRefusal(application.start(container, new ContainerSpec()))
                  .getDiagnostics())
          .contains("The state directory lost its pins", "Start the NodeManagers that ran it");
    } finally {
      oldNode.start();
    }
    application.worker(newNode.nodeId()).assertRanOn(Hadoops.NEW);
  }

  @Test
  void inSafeModeAnApplicationRunsIfEveryNodeWouldGiveItThatRuntime() throws Exception {
    awaitBothDecide(ContainerSpec::new, "runtime hadoop2");
    ScriptedAppMaster common;
    Probe dissenting;
    dfs().setSafeMode(SafeModeAction.SAFEMODE_ENTER);
    try {
      common = yarn.submit(new ContainerSpec());
      Daemon otherNode = otherThan(nodeOf(common.master().assertRanOn(Hadoops.OLD)));
      assertThat(yarn.submit(ContainerSpec.requesting("hadoop3")).refusal())
          .contains("HDFS is in safe mode");
      ScriptedAppMaster other = yarn.submit(new ContainerSpec());
      other.worker(otherThan(nodeOf(other.master())).nodeId()).assertRanOn(Hadoops.OLD);
      dissenting =
          common.start(common.allocate(otherNode.nodeId()), ContainerSpec.requesting("hadoop3"));
      await()
          .until(() -> otherNode.log().contains("Waiting to learn the runtime of " + common.id()));
    } finally {
      dfs().setSafeMode(SafeModeAction.SAFEMODE_LEAVE);
    }

    common.awaitRun(dissenting).assertRanOn(Hadoops.OLD);
    assertThat(isPinned(common)).isTrue();
  }

  @Test
  void overAQuotaFinishedApplicationsMakeRoomAndThenTheQuotaIsNamed() throws Exception {
    awaitBothDecide(ContainerSpec::new, "runtime hadoop2");
    try {
      dfs()
          .setQuota(
              STATE,
              hdfs.getContentSummary(STATE).getFileAndDirectoryCount(),
              HdfsConstants.QUOTA_DONT_SET);
      yarn.submit(ContainerSpec.requesting("hadoop3")).master().assertRanOn(Hadoops.NEW);

      dfs().setQuota(STATE, 1, HdfsConstants.QUOTA_DONT_SET);
      ScriptedAppMaster common = yarn.submit(new ContainerSpec());
      common.worker(otherThan(nodeOf(common.master())).nodeId()).assertRanOn(Hadoops.OLD);
      assertThat(yarn.submit(ContainerSpec.requesting("hadoop3")).refusal())
          .contains("An HDFS quota leaves no room for its pin", "/crossfade is exceeded");
    } finally {
      dfs().setQuota(STATE, HdfsConstants.QUOTA_RESET, HdfsConstants.QUOTA_DONT_SET);
    }
  }

  @Test
  void aRefusedDirectoryMakesOnlyAnIdleNodeUnhealthyAndObserveOnlySaysSo() throws Exception {
    ScriptedAppMaster running = yarn.submit(new ContainerSpec());
    Probe master = running.master();
    Daemon busy = nodeOf(master);
    Daemon idle = otherThan(busy);
    hdfs.setPermission(STATE, new FsPermission((short) 0777));

    busy.restart();
    idle.set("crossfade.observe-only", "true").restart();
    await().until(() -> idle.log().matches("(?s).*every container would be refused.*chmod 755.*"));
    idle.set("crossfade.observe-only", "false").restart();

    await().until(() -> !unhealthy().isEmpty());
    assertThat(busy.log()).contains("This node cannot start new applications");
    assertThat(unhealthy()).singleElement().asString().contains("chmod 755");
    running.worker(busy.nodeId()).assertRanOn(Hadoops.OLD);
    assertThat(master.isAlive()).isTrue();
    running.kill();
    await().until(() -> unhealthy().size() == 2);
    createDirectory();
    await().until(() -> yarn.nodes().size() == 2);
  }

  @Test
  void aResourceManagerThatDoesNotAuthorizeTheNodesIsNamed() throws Exception {
    Daemon manager = sandbox.first(Role.RESOURCE_MANAGER);
    // It keeps both nodes busy, so that the next application reaches one.
    ScriptedAppMaster running = yarn.submit(new ContainerSpec());
    running.worker(otherThan(nodeOf(running.master())).nodeId());
    manager.set(CLIENT_ACL, "alice," + System.getProperty("user.name")).restart();
    try {
      await().ignoreExceptions().until(() -> yarn.nodes().size() == 2);
      assertThat(yarn.submit(new ContainerSpec()).refusal())
          .contains("the ResourceManager does not authorize this user", CLIENT_ACL)
          .doesNotContain("cannot write");
      yarn.killAll();
      await().until(() -> unhealthy().size() == 2);
      assertThat(unhealthy()).allMatch(report -> report.contains(CLIENT_ACL));
    } finally {
      manager.set(CLIENT_ACL, "*").restart();
    }
    await().ignoreExceptions().until(() -> yarn.nodes().size() == 2);
  }

  private List<String> unhealthy() throws Exception {
    return yarn.client().getNodeReports(NodeState.UNHEALTHY).stream()
        .map(NodeReport::getHealthReport)
        .toList();
  }

  private DistributedFileSystem dfs() {
    return (DistributedFileSystem) hdfs;
  }
}
