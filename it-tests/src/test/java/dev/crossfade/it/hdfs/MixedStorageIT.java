package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/**
 * One scenario: what else writes HDFS's storage during an upgrade, a rollback, and an operator's
 * mistakes.
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MixedStorageIT {
  private static final String DISKS = "dfs.datanode.data.dir";
  private static final String ROOT = "/kept";
  private static final String TEXT = "several blocks\n".repeat(2000);
  private static final int BLOCKS = TEXT.length() / Hdfs.BLOCK_SIZE + 1;

  private Hdfs hdfs;
  private Daemon dataNode;
  private Map<String, Entry> beforeTheUpgrade;

  @BeforeAll
  void start(@TempDir Path directory) throws IOException {
    hdfs = new Hdfs(directory);
    hdfs.sandbox()
        .set("dfs.namenode.secondary.http-address", "localhost:0")
        .set("dfs.namenode.checkpoint.txns", "1")
        .set("dfs.client.retry.window.base", "1");
    hdfs.start(Hadoops.OLD).skipEarlyBlockIds();
    dataNode = hdfs.dataNode();
    hdfs.write(ROOT + "/stays", TEXT);
    hdfs.write(ROOT + "/deleted", TEXT);
    beforeTheUpgrade = hdfs.read(ROOT);
    hdfs.prepare();
  }

  @AfterAll
  void stop() throws IOException {
    hdfs.close();
  }

  @Test
  @Order(1)
  void aStartThatWouldPreventADowngradeIsRefused() throws IOException {
    for (String setting :
        List.of(
            "dfs.namenode.provided.enabled=true", "dfs.namenode.snapshot.deletion.ordered=true")) {
      assertThatThrownBy(() -> hdfs.move(hdfs.nameNode(), Hadoops.NEW, "-D" + setting))
          .hasMessageContaining(setting + " is refused");
    }
    assertThatThrownBy(() -> hdfs.move(hdfs.nameNode(), Hadoops.NEW, "-upgrade"))
        .hasMessageContaining("-upgrade would convert the storage");

    hdfs.move(hdfs.nameNode(), Hadoops.NEW, Hdfs.STARTED);
  }

  @Test
  @Order(2)
  void aQuickStepDownAndUpHidesNoBlock() throws IOException {
    assertThatThrownBy(() -> hdfs.moveStock(dataNode, Hadoops.NEW, Names.AGENT_GUARD))
        .hasMessageContaining("Usage: hdfs datanode");
    assertThat(hdfs.layoutsOf(dataNode)).containsExactly("-56");
    // Stock Hadoop 3 would convert the disk before it could show this fault.
    hdfs.moveWithout("replica-cache", dataNode, Hadoops.NEW);
    stepDownAndWrite("/hidden");
    hdfs.moveWithout("replica-cache", dataNode, Hadoops.NEW);
    assertThatThrownBy(() -> hdfs.read("/hidden")).hasMessageContaining("Could not obtain block");

    hdfs.move(dataNode, Hadoops.NEW);
    stepDownAndWrite("/shown");
    hdfs.move(dataNode, Hadoops.NEW);
    assertHolds("/hidden", "/shown");
  }

  private void stepDownAndWrite(String file) throws IOException {
    dfsadmin("-shutdownDatanode", dataNode.setting("dfs.datanode.ipc.address"), "upgrade");
    await().until(() -> !dataNode.isRunning());
    hdfs.move(dataNode, Hadoops.OLD);
    hdfs.write(file, TEXT);
  }

  @Test
  @Order(3)
  void newDisksFollowTheirSiblings() throws IOException {
    String disks = disk("a-new") + "," + disk("dfs/data");
    hdfs.move(dataNode.set(DISKS, disks), Hadoops.NEW);
    Path site = dataNode.confDirectory().resolve("hdfs-site.xml");
    Files.writeString(site, Files.readString(site).replace(disks, disks + "," + disk("swapped")));
    dfsadmin("-reconfig", "datanode", dataNode.setting("dfs.datanode.ipc.address"), "start");
    await().until(() -> dataNode.log().contains("Successfully added volume"));
    hdfs.write("/spread", TEXT);
    assertThat(hdfs.find(dataNode, "/swapped/.*/blk_\\d+")).isNotEmpty();
    assertThat(hdfs.find(dataNode, "/a-new/.*/blk_\\d+")).isNotEmpty();

    hdfs.move(dataNode.set(DISKS, disks + "," + disk("swapped")), Hadoops.OLD);

    assertHolds("/spread");
  }

  @Test
  @Order(4)
  void aWhollyNewDataNodeFollowsTheNameNode() throws IOException {
    Daemon added = hdfs.sandbox().add(Role.DATA_NODE, Hadoops.NEW).javaOptions(Hadoops.AGENT);
    added.start();
    assertThat(hdfs.layoutsOf(added)).containsExactly("-56");
    added.kill();
  }

  @Test
  @Order(5)
  void aSecondaryNameNodeWritesOldImages() throws IOException {
    hdfs.files().setOwner(path("/spread"), "someone", "else");
    hdfs.sandbox()
        .client(Hadoops.NEW)
        .addJavaOption(Hadoops.AGENT)
        .run("org.apache.hadoop.hdfs.server.namenode.SecondaryNameNode", "-checkpoint", "force")
        .succeed();

    hdfs.move(hdfs.nameNode(), Hadoops.OLD);

    assertThat(hdfs.nameNode().log())
        .containsPattern("Loaded image for txid \\d+ from .*/fsimage_0+[1-9]")
        .doesNotContain("Failed to load image");
    assertThat(hdfs.files().getFileStatus(path("/spread")).getGroup()).isEqualTo("else");
  }

  @Test
  @Order(6)
  void aRollbackReturnsToTheStartOfTheUpgrade() throws IOException {
    hdfs.move(hdfs.nameNode(), Hadoops.NEW);
    hdfs.move(dataNode, Hadoops.NEW);
    hdfs.files().delete(path(ROOT + "/deleted"), false);
    hdfs.write(ROOT + "/lost", TEXT);
    await().until(() -> hdfs.find(dataNode, "/trash/.*/blk_\\d+").size() >= BLOCKS);
    hdfs.checkpoint();

    dataNode.kill();
    hdfs.move(hdfs.nameNode(), Hadoops.OLD, "-rollingUpgrade", "rollback");
    hdfs.move(dataNode, Hadoops.OLD, "-rollback");

    assertThat(hdfs.read(ROOT)).isEqualTo(beforeTheUpgrade);
  }

  @Test
  @Order(7)
  void afterARunWithoutTheAgentNoOldImageDropsAnything(@TempDir Path directory) throws IOException {
    try (Hdfs other = new Hdfs(directory)) {
      other.start(Hadoops.OLD);
      String policy = "XOR-2-1-1024k";
      other.moveStock(other.nameNode(), Hadoops.NEW, Hdfs.STARTED);
      other.files().enableErasureCodingPolicy(policy);
      assertThat(other.layoutsOf(other.nameNode())).containsExactly("-63");

      other.move(other.nameNode(), Hadoops.NEW);
      assertThat(other.nameNode().log())
          .contains("cannot hold the use of the erasure coding policy " + policy);
      other.checkpoint();
      other.moveStock(other.nameNode(), Hadoops.NEW);

      assertThat(other.files().getAllErasureCodingPolicies())
          .anyMatch(info -> info.isEnabled() && info.getPolicy().getName().equals(policy));
    }
  }

  @Test
  @Order(8)
  void aClusterFormattedWithTheAgentIsHadoop3s(@TempDir Path directory) throws IOException {
    try (Hdfs fresh = new Hdfs(directory)) {
      fresh.sandbox().add(Role.NAME_NODE, Hadoops.NEW).javaOptions(Hadoops.AGENT);
      fresh.sandbox().add(Role.DATA_NODE, Hadoops.NEW).javaOptions(Hadoops.AGENT);
      fresh.sandbox().start();

      assertThat(fresh.nameNode().log()).containsPattern("applied: [^;]*namenode-layout");
      assertThat(fresh.layoutsOf(fresh.nameNode())).containsExactly("-66");
      assertThat(fresh.layoutsOf(fresh.dataNode())).containsExactly("-57");
    }
  }

  private String disk(String name) {
    return hdfs.directoryOf(dataNode).resolve(name).toString();
  }

  private void dfsadmin(String... command) throws IOException {
    hdfs.sandbox()
        .client(Hadoops.NEW)
        .run("org.apache.hadoop.hdfs.tools.DFSAdmin", command)
        .succeed();
  }

  private void assertHolds(String... files) throws IOException {
    for (String file : files) {
      assertThat(hdfs.read(file).get(file).content()).isEqualTo(TEXT);
    }
  }
}
