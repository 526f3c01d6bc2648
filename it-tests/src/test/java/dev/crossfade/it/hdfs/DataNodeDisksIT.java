package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.RollingUpgradeAction;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One scenario: a DataNode's trash and a failing disk, during rolling upgrades. */
class DataNodeDisksIT {
  @Nested
  class OnHadoop3 extends Steps {
    OnHadoop3() {
      super("3.3.6");
    }
  }

  @Nested
  @Tag("extended")
  class OnOldest extends Steps {
    OnOldest() {
      super("2.7.3");
    }
  }

  @Nested
  @Tag("extended")
  class OnLastOfHadoop2 extends Steps {
    OnLastOfHadoop2() {
      super("2.10.2");
    }
  }

  @Nested
  @Tag("extended")
  class OnNewest extends Steps {
    OnNewest() {
      super("3.4.1");
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  abstract static class Steps {
    private static final String LIMIT = "crossfade.datanode.trash-limit";
    private static final String DISKS = "dfs.datanode.data.dir";
    private static final String MARKER = "RollingUpgradeInProgress";

    private final Distribution hadoop;
    private Sandbox sandbox;
    private Daemon dataNode;
    private DistributedFileSystem hdfs;
    private Path disk;

    Steps(String version) {
      hadoop = Hadoops.release(version);
    }

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
      sandbox = Sandboxes.withQuickCloses(directory);
      sandbox.set("dfs.namenode.replication.interval", "1");
      disk = directory.resolve("disk");
      sandbox.add(Role.NAME_NODE, hadoop);
      dataNode = sandbox.add(Role.DATA_NODE, hadoop).set(DISKS, disk.toString());
      dataNode.javaOptions(Hadoops.AGENT);
      sandbox.start();
      hdfs = (DistributedFileSystem) FileSystem.get(WordCountRun.confOf(sandbox));
      beginUpgrade();
    }

    @AfterAll
    void stop() {
      sandbox.close();
    }

    @Test
    @Order(1)
    void byDefaultEveryDeletedBlockIsKept() throws IOException {
      writeAndDelete(3);

      assertThat(files("/trash/.*blk_\\d+")).isEqualTo(3);
    }

    @Test
    @Order(2)
    void aLimitCountsWhatIsAlreadyThereAndStartsAfreshAfterAFinalize() throws IOException {
      dataNode.set(LIMIT, " 450 KB\n").restart();
      writeAndDelete(3);
      await().untilAsserted(() -> assertThat(files("/trash/.*blk_.*")).isEqualTo(2 * 4));
      assertThat(dataNode.log()).containsOnlyOnce("A rollback could not restore them");

      finalizeUpgrade();
      beginUpgrade();
      writeAndDelete(2);
      assertThat(files("/trash/.*blk_\\d+")).isEqualTo(2);
      finalizeUpgrade();
    }

    @Test
    @Order(3)
    void aBareNumberStopsTheDataNode() {
      assertThatThrownBy(() -> dataNode.set(LIMIT, "500").restart())
          .hasMessageContaining(LIMIT + " must be 0, or a whole size such as 500g, not '500'");
    }

    @Test
    @Order(4)
    void aFailedDiskStopsOnlyAStockDataNode() throws IOException {
      dataNode.set(LIMIT, "0").javaOptions();
      restartWithFailingDisk("first");
      prepareUpgrade();
      await().until(() -> dataNode.log().split("IOException in offerService").length > 2);
      assertThat(files(MARKER)).isZero();
      hdfs.rollingUpgrade(RollingUpgradeAction.FINALIZE);

      dataNode.javaOptions(Hadoops.AGENT);
      restartWithFailingDisk("second");
      beginUpgrade();
      writeAndDelete(1);
      await().untilAsserted(() -> assertThat(files("/trash/.*blk_.*")).isZero());
      assertThat(dataNode.log())
          .containsOnlyOnce("goes on without a marker")
          .doesNotContain("IOException in offerService");
    }

    /** It is archival, so that no write goes there and gets it taken out of service. */
    private void restartWithFailingDisk(String name) throws IOException {
      Path failing = sandbox.directory().resolve(name);
      dataNode.set(DISKS, "[ARCHIVE]" + failing + "," + disk);
      dataNode.set("dfs.datanode.failed.volumes.tolerated", "1").restart();
      await().until(() -> dataNode.log().contains("Successfully sent block report"));
      Files.move(failing, failing.resolveSibling(name + ".gone"));
    }

    private void prepareUpgrade() throws IOException {
      hdfs.setSafeMode(SafeModeAction.SAFEMODE_ENTER);
      hdfs.rollingUpgrade(RollingUpgradeAction.PREPARE);
    }

    private void beginUpgrade() throws IOException {
      prepareUpgrade();
      await().ignoreExceptions().until(() -> files(MARKER) == 1);
    }

    private void finalizeUpgrade() throws IOException {
      hdfs.rollingUpgrade(RollingUpgradeAction.FINALIZE);
      await().ignoreExceptions().until(() -> files(MARKER + "|/trash") == 0);
    }

    /** Returns once the DataNode has obeyed the NameNode's command. */
    private void writeAndDelete(int blocks) throws IOException {
      for (int i = 0; i < blocks; i++) {
        try (OutputStream out = hdfs.create(path("/deleted/" + i))) {
          out.write(new byte[100_000]);
        }
      }
      hdfs.delete(path("/deleted"), true);
      await().ignoreExceptions().until(() -> files("/current/finalized/.*blk_.*") == 0);
    }

    private long files(String ending) throws IOException {
      try (Stream<Path> files = Files.walk(disk)) {
        return files.filter(file -> file.toString().matches(".*(" + ending + ")")).count();
      }
    }
  }
}
