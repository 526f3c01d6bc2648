package dev.crossfade.it.yarn;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Running containers through a NodeManager's upgrade, downgrade and commit. */
class NodeRestartIT {
  private static final String LOG_RETENTION = "yarn.nodemanager.log.retain-seconds";
  private static final String SUPERVISED = "yarn.nodemanager.recovery.supervised";

  @Nested
  class MainPair extends Node {
    MainPair() {
      super(Hadoops.OLD, Hadoops.NEW);
    }

    @Test
    void stockHadoop3KillsContainersWhenItStopsAndHadoop2CannotReadItsState() throws Exception {
      start(newer);
      Probe master = yarn.submit(new ContainerSpec()).master();

      node.stop();

      await().until(() -> !master.isAlive());
      assertThatThrownBy(() -> node.downgradeTo(older))
          .hasMessageContaining("Unexpected container state key")
          .hasMessageContaining("/starttime");
    }
  }

  @Nested
  @Tag("extended")
  class NewestPair extends Node {
    NewestPair() {
      super(Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
    }

    @Test
    void bothStockHadoopsKillContainersWhenTheyStop() throws Exception {
      start(older);
      Probe first =
          yarn.submit(new ContainerSpec().with(application -> application.setMaxAppAttempts(1)))
              .master();
      node.upgradeTo(newer);
      await().until(() -> !first.isAlive());

      Probe second = yarn.submit(new ContainerSpec()).master();
      node.stop();
      await().until(() -> !second.isAlive());
    }
  }

  abstract static class Node {
    final Distribution older;
    final Distribution newer;
    @TempDir Path directory;
    Sandbox sandbox;
    Daemon node;
    Yarn yarn;

    Node(Distribution older, Distribution newer) {
      this.older = older;
      this.newer = newer;
    }

    @BeforeEach
    void create() throws IOException {
      sandbox = Sandbox.in(directory).unset(SUPERVISED).set("fs.defaultFS", "file:///");
      sandbox.set(LOG_RETENTION, "0").set("yarn.nodemanager.process-kill-wait.ms", "500");
      yarn = new Yarn(sandbox);
    }

    void start(Distribution hadoop, String... javaOptions) throws IOException {
      sandbox.add(Role.RESOURCE_MANAGER, older);
      node = sandbox.add(Role.NODE_MANAGER, hadoop).javaOptions(javaOptions);
      sandbox.start();
    }

    @AfterEach
    void close() {
      yarn.close();
      sandbox.close();
    }

    @Test
    void containersRunOnThroughUpgradeDowngradeAndCommit() throws Exception {
      // So that the store holds pending deletions of files and of logs.
      sandbox.set("yarn.nodemanager.delete.debug-delay-sec", "600").unset(LOG_RETENTION);
      start(older, Hadoops.AGENT);
      ScriptedAppMaster early = yarn.submit(new ContainerSpec());
      List<Probe> running = new ArrayList<>(List.of(early.master()));

      node.upgradeTo(newer);
      Path file = Files.writeString(directory.resolve("shipped"), "text");
      LocalResource shipped = yarn.resourceAt(file.toUri(), LocalResourceType.FILE);
      ScriptedAppMaster late = yarn.submit(withShuffle().resource("shipped", shipped));
      running.add(late.master());
      running.add(early.worker(node.nodeId()));
      node.restart();
      assertRecovered(running);

      ScriptedAppMaster finished = yarn.submit(new ContainerSpec());
      finished.master();
      finished.kill();
      await()
          .until(
              () ->
                  node.log().contains("Scheduling Log Deletion for application: " + finished.id()));
      // An orderly stop would wait ten seconds for that deletion.
      node.kill();
      node.javaOptions().downgradeTo(older);
      assertRecovered(running);
      assertThat(node.log())
          .contains("Added token for " + late.id().toString().replace("application", "job"));
      // Only the node's recovered cache has it now.
      Files.delete(file);
      running.add(late.worker(node.nodeId(), new ContainerSpec().resource("shipped", shipped)));

      // Without the agent, neither old version is safe from an orderly stop.
      node.kill();
      node.javaOptions(Hadoops.AGENT).set("crossfade.formats", "hadoop3").upgradeTo(newer);
      assertRecovered(running);

      yarn.killAll();
      await().until(() -> running.stream().noneMatch(Probe::isAlive));
    }

    @Test
    @Tag("extended")
    void anOperatorsOwnSettingWins() throws Exception {
      sandbox.set(SUPERVISED, "false");
      start(newer, Hadoops.AGENT);
      Probe master = yarn.submit(new ContainerSpec()).master();

      node.stop();

      await().until(() -> !master.isAlive());
    }

    private static ContainerSpec withShuffle() throws IOException {
      DataOutputBuffer token = new DataOutputBuffer();
      new Token<>(new byte[] {1}, new byte[] {2}, new Text("mapreduce.job"), new Text("job"))
          .write(token);
      return new ContainerSpec()
          .with(
              application ->
                  application
                      .getAMContainerSpec()
                      .setServiceData(
                          Map.of(
                              "mapreduce_shuffle",
                              ByteBuffer.wrap(token.getData(), 0, token.getLength()))));
    }

    private void assertRecovered(List<Probe> containers) throws IOException {
      for (Probe container : containers) {
        await()
            .until(
                () ->
                    node.get("/ws/v1/node/containers/" + container.container())
                        .contains("\"state\":\"RUNNING\""));
        assertThat(node.log()).contains(container.container() + " in state LAUNCHED");
        assertThat(container.isAlive()).isTrue();
      }
    }
  }
}
