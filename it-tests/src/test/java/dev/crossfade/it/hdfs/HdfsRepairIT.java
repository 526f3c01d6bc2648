package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static dev.crossfade.it.support.StorageBean.awaitCanGoBack;
import static dev.crossfade.it.support.StorageBean.awaitCannotGoBack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** HDFS's daemons start on Hadoop 3 without the agent, then with it, and end on stock 2.7.3. */
@Tag("extended")
class HdfsRepairIT {
  private static final String ROOT = "/kept";
  private static final String TEXT = "several blocks\n".repeat(600);
  private static final String LATEST = "3.5.0";

  private Hdfs hdfs;

  @BeforeEach
  void create(@TempDir Path directory) throws IOException {
    hdfs = new Hdfs(directory);
  }

  @AfterEach
  void close() throws IOException {
    hdfs.close();
  }

  @Test
  void aConvertedNameNodeIsConvertedBack() throws IOException {
    convertNameNode(Hadoops.NEW);
    hdfs.checkpoint();
    hdfs.write(ROOT + "/without", TEXT);
    Map<String, Entry> expected = hdfs.read(ROOT);
    assertThatThrownBy(() -> hdfs.move(hdfs.nameNode(), Hadoops.OLD))
        .hasMessageContaining("Unexpected version of storage directory");

    hdfs.move(hdfs.nameNode(), Hadoops.NEW);

    assertGoesBackWith(expected, hdfs.nameNode());
  }

  @Test
  void whatHadoop2CannotHoldIsNamedAndKeptUntilItIsRemoved() throws IOException {
    Distribution newer = Hadoops.release(LATEST);
    Daemon nameNode = convertNameNode(newer);
    Map<String, Entry> expected = hdfs.read(ROOT);
    hdfs.files().mkdirs(path("/striped"));
    hdfs.files().setErasureCodingPolicy(path("/striped"), "RS-6-3-1024k");

    hdfs.move(nameNode, newer);
    awaitCannotGoBack(nameNode, "cannot hold the erasure coding policy of /striped");
    hdfs.checkpoint();
    assertThat(hdfs.layoutsOf(nameNode)).doesNotContain("-63");
    hdfs.files().delete(path("/striped"), true);
    hdfs.move(nameNode, newer);

    assertGoesBackWith(expected, nameNode);
  }

  /**
   * With no rolling upgrade open, Hadoop advises this argument, and then logs in its own layout.
   */
  private Daemon convertNameNode(Distribution newer) throws IOException {
    hdfs.start(Hadoops.OLD).write(ROOT + "/before", TEXT);
    hdfs.move(hdfs.nameNode(), newer);
    hdfs.moveStock(hdfs.nameNode(), newer, Hdfs.STARTED);
    return hdfs.nameNode();
  }

  @Test
  void anImageOrEditsFromAnOpenRollingUpgradeAreCovered() throws IOException {
    hdfs.start(Hadoops.OLD).write(ROOT + "/before", TEXT);
    hdfs.prepare();
    Daemon nameNode = hdfs.nameNode();
    hdfs.moveStock(nameNode, Hadoops.NEW, Hdfs.STARTED);
    hdfs.files().setOwner(path(ROOT + "/before"), "someone", "else");
    hdfs.checkpoint();
    Map<String, Entry> expected = hdfs.read(ROOT);
    assertThatThrownBy(() -> hdfs.move(nameNode, Hadoops.OLD))
        .hasMessageContaining("did not start");
    hdfs.move(nameNode, Hadoops.NEW);
    assertGoesBackWith(expected, nameNode);

    hdfs.moveStock(nameNode, Hadoops.NEW, Hdfs.STARTED);
    hdfs.files().addCachePool(new CachePoolInfo("pool").setDefaultReplication((short) 2));
    // At the end of an open segment, 2.7 would drop the edit and start.
    hdfs.files().rollEdits();
    assertThatThrownBy(() -> hdfs.move(nameNode, Hadoops.OLD))
        .hasMessageContaining("did not start");
    assertThat(nameNode.log()).contains("Unknown flag in CachePoolInfo");
    hdfs.move(nameNode, Hadoops.NEW);
    assertGoesBackWith(expected, nameNode);
    assertThat(hdfs.files().listCachePools().next().getInfo().getPoolName()).isEqualTo("pool");

    hdfs.moveStock(nameNode, Hadoops.NEW, Hdfs.STARTED);
    concatUnderASnapshot();
    expected = hdfs.read(ROOT);
    hdfs.move(nameNode, Hadoops.NEW);
    assertGoesBackWith(expected, nameNode);
  }

  private void concatUnderASnapshot() throws IOException {
    hdfs.files().mkdirs(path(ROOT + "/sub"));
    hdfs.files().allowSnapshot(path(ROOT));
    hdfs.files().createSnapshot(path(ROOT), "first");
    hdfs.write(ROOT + "/sub/a", TEXT);
    hdfs.write(ROOT + "/sub/b", TEXT);
    hdfs.files()
        .concat(path(ROOT + "/sub/a"), new org.apache.hadoop.fs.Path[] {path(ROOT + "/sub/b")});
  }

  @Test
  void aConvertedDataNodeIsConvertedBackAndCanStillRollBack() throws IOException {
    hdfs.start(Hadoops.OLD).skipEarlyBlockIds();
    hdfs.write(ROOT + "/stays", TEXT);
    hdfs.write(ROOT + "/deleted", TEXT);
    Map<String, Entry> beforeTheUpgrade = hdfs.read(ROOT);
    hdfs.prepare();
    hdfs.move(hdfs.nameNode(), Hadoops.NEW, Hdfs.STARTED);
    Daemon dataNode = hdfs.dataNode();

    hdfs.moveStock(dataNode, Hadoops.NEW);
    int blocks = hdfs.find(dataNode, "/current/finalized/.*/blk_\\d+").size();
    hdfs.files().delete(path(ROOT + "/deleted"), false);
    await().until(() -> hdfs.find(dataNode, "/current/finalized/.*/blk_\\d+").size() == blocks / 2);
    hdfs.write(ROOT + "/without", TEXT);
    Map<String, Entry> expected = hdfs.read(ROOT);
    assertThat(hdfs.layoutsOf(dataNode)).containsExactly("-57");
    hdfs.move(dataNode, Hadoops.NEW);
    assertGoesBackWith(expected, dataNode);

    dataNode.kill();
    hdfs.move(hdfs.nameNode(), Hadoops.OLD, "-rollingUpgrade", "rollback");
    hdfs.move(dataNode, Hadoops.OLD, "-rollback");
    assertThat(hdfs.read(ROOT)).isEqualTo(beforeTheUpgrade);
  }

  @Test
  void aDataNodesMarkerOutlastsTheCopyThatHadoopKeeps() throws IOException {
    Distribution newer = Hadoops.release(LATEST);
    hdfs.sandbox().add(Role.NAME_NODE, Hadoops.OLD);
    Daemon dataNode = hdfs.sandbox().add(Role.DATA_NODE, Hadoops.OLD).javaOptions(Hadoops.AGENT);
    hdfs.start().skipEarlyBlockIds().write(ROOT + "/before", TEXT);
    hdfs.move(hdfs.nameNode(), newer);

    hdfs.moveStock(dataNode, newer);
    hdfs.write(ROOT + "/without", TEXT);
    Map<String, Entry> expected = hdfs.read(ROOT);
    await().until(() -> hdfs.find(dataNode, "/previous|/finalized.tmp").isEmpty());
    assertThat(hdfs.layoutsOf(dataNode)).containsExactly("-57");
    hdfs.move(dataNode, newer);

    assertGoesBackWith(expected, dataNode);
  }

  @Test
  void aPairAndItsJournalsReturnAfterOneNameNodeWasActiveWithoutTheAgent() throws IOException {
    Sandbox sandbox = hdfs.sandbox().set("dfs.namenode.checkpoint.check.period", "1");
    sandbox.addHaHdfs(Hadoops.OLD);
    Daemon first = sandbox.first(Role.NAME_NODE);
    Daemon second = sandbox.all(Role.NAME_NODE).get(1);
    Daemon journal = sandbox.first(Role.JOURNAL_NODE);
    journal.switchTo(Hadoops.NEW).javaOptions(Hadoops.AGENT);
    hdfs.start().write(ROOT + "/before", TEXT);
    for (Daemon nameNode : List.of(second, first)) {
      restartStandby(nameNode, Hadoops.AGENT);
      sandbox.failOver(Role.NAME_NODE);
    }
    awaitCanGoBack(journal);

    second.arguments(Hdfs.STARTED);
    restartStandby(second, KeyStores.FILTER);
    assertThat(sandbox.failOver(Role.NAME_NODE)).isSameAs(second);
    sandbox.awaitWritable();
    hdfs.write(ROOT + "/without", TEXT);
    hdfs.files().rollEdits();
    Map<String, Entry> expected = hdfs.read(ROOT);
    awaitCannotGoBack(journal, "are in Hadoop 3's layout");
    awaitCannotGoBack(first, "has written Hadoop 3's layout");

    assertThat(sandbox.failOver(Role.NAME_NODE)).isSameAs(first);
    restartStandby(second.arguments(), Hadoops.AGENT);
    hdfs.files().rollEdits();
    for (Daemon daemon : List.of(journal, second, first)) {
      awaitCanGoBack(daemon);
    }

    journal.javaOptions().downgradeTo(Hadoops.OLD);
    hdfs.files().rollEdits();
    for (Daemon nameNode : List.of(second, first)) {
      nameNode.javaOptions(KeyStores.FILTER).downgradeTo(Hadoops.OLD);
      assertThat(sandbox.failOver(Role.NAME_NODE)).isSameAs(nameNode);
      sandbox.awaitWritable();
      assertThat(hdfs.read(ROOT)).isEqualTo(expected);
    }
  }

  private static void restartStandby(Daemon nameNode, String option) throws IOException {
    nameNode.javaOptions(KeyStores.FILTER, option).switchTo(Hadoops.NEW).restart();
  }

  @Test
  void aCheckpointThatWasMadeWithoutTheAgentIsRefused() throws IOException {
    hdfs.sandbox().set("dfs.namenode.secondary.http-address", "localhost:0");
    hdfs.sandbox().set("dfs.namenode.checkpoint.txns", "1");
    hdfs.start(Hadoops.OLD).write(ROOT + "/before", TEXT);
    Map<String, Entry> expected = hdfs.read(ROOT);
    hdfs.prepare();
    hdfs.move(hdfs.nameNode(), Hadoops.NEW, Hdfs.STARTED);

    assertThatThrownBy(
            () ->
                hdfs.sandbox()
                    .client(Hadoops.NEW)
                    .run(
                        "org.apache.hadoop.hdfs.server.namenode.SecondaryNameNode",
                        "-checkpoint",
                        "force")
                    .succeed())
        .isInstanceOf(Exception.class);

    assertThat(hdfs.nameNode().log()).contains("Crossfade refuses this checkpoint");
    assertGoesBackWith(expected, hdfs.nameNode());
  }

  private void assertGoesBackWith(Map<String, Entry> expected, Daemon daemon) throws IOException {
    assertThat(awaitCanGoBack(daemon)).isEqualTo("2.7");

    hdfs.move(daemon, Hadoops.OLD);

    assertThat(daemon.log()).doesNotContain("Failed to load image");
    assertThat(hdfs.read(ROOT)).isEqualTo(expected);
  }
}
