package dev.crossfade.it.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FileUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A stock Hadoop 2 NameNode and a Hadoop 3 one with the agent, as each other's standby. */
@Tag("extended")
class MixedNameNodesIT {
  private static final String ROOT = "/kept";

  @Test
  void mainPair(@TempDir Path directory) throws IOException {
    run(directory, Hadoops.OLD, Hadoops.NEW);
  }

  @Test
  void newestPair(@TempDir Path directory) throws IOException {
    run(directory, Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
  }

  private static void run(Path directory, Distribution older, Distribution newer)
      throws IOException {
    try (Hdfs hdfs = new Hdfs(directory)) {
      Sandbox sandbox = hdfs.sandbox();
      sandbox.addHaHdfs(older);
      Daemon old = sandbox.first(Role.NAME_NODE);
      Daemon upgraded = sandbox.all(Role.NAME_NODE).get(1);
      // Every image is Hadoop 3's, and 2.10 takes one only when it is due.
      old.set("dfs.namenode.checkpoint.txns", "1").set("dfs.ha.standby.checkpoints", "false");
      hdfs.start();
      upgraded.set("dfs.namenode.checkpoint.txns", "1");
      upgraded.javaOptions(Hadoops.AGENT, KeyStores.FILTER).upgradeTo(newer);

      // With JournalNodes of Hadoop 2, each tails the other.
      new Features(hdfs, ROOT + "/old").common();
      assertKeptByFailOver(hdfs, upgraded);
      new Features(hdfs, ROOT + "/new").common().newer();
      assertKeptByFailOver(hdfs, old);

      for (Daemon journal : sandbox.all(Role.JOURNAL_NODE)) {
        journal.javaOptions(Hadoops.AGENT).upgradeTo(newer);
        // An edit log takes a restarted JournalNode back at its next segment.
        hdfs.files().rollEdits();
      }
      sandbox.finalizeUpgrade();
      replaceStorage(hdfs, upgraded, newer);
      long last = hdfs.files().rollEdits() - 1;
      await().until(() -> newestImageOf(hdfs, old) >= last);
      assertKeptByFailOver(hdfs, upgraded);

      new Features(hdfs, ROOT + "/finalized").common().newer();
      old.restart();
      assertThat(old.log()).doesNotContain("Failed to load image");
      assertThat(old.log()).contains("Loaded image for txid " + newestImageOf(hdfs, old));
      assertKeptByFailOver(hdfs, old);
      assertThat(hdfs.layoutsOf(upgraded)).containsExactly("-63");
    }
  }

  private static void replaceStorage(Hdfs hdfs, Daemon standby, Distribution hadoop)
      throws IOException {
    standby.kill();
    FileUtil.fullyDelete(hdfs.storageOf(standby).getParent().toFile());
    hdfs.sandbox()
        .client(hadoop)
        .addJavaOption(Hadoops.AGENT)
        .run(
            "org.apache.hadoop.hdfs.server.namenode.NameNode",
            "-Dhadoop.tmp.dir=" + hdfs.directoryOf(standby),
            "-Ddfs.ha.namenode.id=" + standby.setting("dfs.ha.namenode.id"),
            "-bootstrapStandby",
            "-nonInteractive")
        .succeed();
    standby.start();
  }

  private static long newestImageOf(Hdfs hdfs, Daemon nameNode) {
    return hdfs.find(nameNode, "/fsimage_\\d+").stream()
        .mapToLong(image -> Long.parseLong(image.toString().replaceAll(".*_", "")))
        .max()
        .orElseThrow();
  }

  private static void assertKeptByFailOver(Hdfs hdfs, Daemon standby) throws IOException {
    Map<String, Entry> expected = hdfs.read(ROOT);

    assertThat(hdfs.sandbox().failOver(Role.NAME_NODE)).isSameAs(standby);

    hdfs.sandbox().awaitWritable();
    assertThat(hdfs.read(ROOT)).containsExactlyInAnyOrderEntriesOf(expected);
  }
}
