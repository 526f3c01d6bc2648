package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/** What stops a NameNode's way back on stock jars. {@link DowngradeIT} does each with the agent. */
class StockDowngradeIT {
  @Nested
  class MainPair extends Faults {
    MainPair() {
      super("2.7.3", "3.3.6");
    }

    @Test
    void aCheckpoint() throws IOException {
      hdfs.files().mkdirs(path("/any"));
      hdfs.checkpoint();
      // 2.7 falls back on the rollback image, for as long as the edits since then are kept.
      hdfs.nameNode().kill();
      for (Path image : hdfs.find(hdfs.nameNode(), "/fsimage_(rollback_\\d+|0+)")) {
        Files.delete(image);
      }

      assertDowngradeFails("ArrayIndexOutOfBoundsException");
    }

    @Test
    @Tag("extended")
    void aHadoop3DataNodeNeverReportsItsBlocks() throws IOException {
      hdfs.move(hdfs.nameNode(), Hadoops.OLD);
      Daemon added = hdfs.sandbox().add(Role.DATA_NODE, Hadoops.NEW);
      added.start();

      // A report is due at the first heartbeat, and there is one each second.
      await().during(Duration.ofSeconds(4)).until(() -> !added.log().contains("block report 0x"));
      added.kill();
    }

    @Test
    @Tag("extended")
    void appendingToAFileThatWasRenamedInASnapshot() throws IOException {
      hdfs.moveWithout("snapshot-blocks", hdfs.nameNode(), Hadoops.NEW, Hdfs.STARTED);
      renameInASnapshot();
      hdfs.checkpoint();
      hdfs.move(hdfs.nameNode(), Hadoops.OLD);
      assertThat(blocksInTheSnapshot().getLastLocatedBlock().getLocations()).isNotEmpty();

      hdfs.append("/past/renamed", "more");

      assertThatThrownBy(this::blocksInTheSnapshot).hasMessageContaining("DatanodeStorageInfo");
    }

    @Test
    @Tag("extended")
    void anyCachePool() throws IOException {
      hdfs.files().addCachePool(new CachePoolInfo("pool"));

      assertUnreadable("Unknown flag in CachePoolInfo");
    }

    @Test
    @Tag("extended")
    void movingANestedZone() throws IOException {
      for (String zone : List.of("/outer", "/outer/inner")) {
        hdfs.files().mkdirs(path(zone));
        hdfs.files().createEncryptionZone(path(zone), path(zone).getName());
      }
      hdfs.files().rename(path("/outer/inner"), path("/outer/moved"), Rename.NONE);

      assertDowngradeFails("can't be moved from encryption zone");
    }
  }

  @Nested
  @Tag("extended")
  class NewestPair extends Faults {
    NewestPair() {
      super("2.10.2", "3.4.1");
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  abstract static class Faults {
    private final Distribution older;
    private final Distribution newer;
    private Path prepared;
    Hdfs hdfs;

    Faults(String older, String newer) {
      this.older = Hadoops.release(older);
      this.newer = Hadoops.release(newer);
    }

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
      hdfs = new Hdfs(directory);
      hdfs.start(older).prepare();
      hdfs.nameNode().kill();
      prepared = Files.move(hdfs.storageOf(hdfs.nameNode()), directory.resolve("prepared"));
    }

    @BeforeEach
    void upgrade() throws IOException {
      hdfs.nameNode().kill();
      Path storage = hdfs.storageOf(hdfs.nameNode());
      FileUtil.fullyDelete(storage.toFile());
      Files.createDirectory(storage);
      for (File file : prepared.toFile().listFiles()) {
        Files.copy(file.toPath(), storage.resolve(file.getName()));
      }
      hdfs.moveStock(hdfs.nameNode(), newer, Hdfs.STARTED);
    }

    @AfterAll
    void stop() throws IOException {
      hdfs.close();
    }

    @Test
    @Tag("extended")
    void finalizing() throws IOException {
      // Until then, a Hadoop 3 client cannot even submit a job.
      assertThatThrownBy(() -> hdfs.files().setErasureCodingPolicy(path("/"), "replication"))
          .hasMessageContaining("setErasureCodingPolicy not supported");
      hdfs.finalizeUpgrade();

      assertDowngradeFails("Unexpected version of storage directory");
    }

    @Test
    @Tag("extended")
    void aQuotaForProvidedStorage() throws IOException {
      hdfs.files().mkdirs(path("/limited"));
      hdfs.files().setQuotaByStorageType(path("/limited"), StorageType.PROVIDED, 1);

      assertUnreadable("Index 4 out of bounds");
    }

    @Test
    @Tag("extended")
    void aSnapshotByItsRawPath() throws IOException {
      hdfs.files().mkdirs(path("/past"));
      hdfs.files().allowSnapshot(path("/past"));
      hdfs.files().createSnapshot(path("/.reserved/raw/past"));

      assertDowngradeFails("Directory does not exist: /.reserved/raw/past");
    }

    @Test
    @Tag("extended")
    void truncatingAFileThatWasRenamedInASnapshot() throws IOException {
      renameInASnapshot();
      hdfs.files().truncate(path("/past/renamed"), Hdfs.BLOCK_SIZE);
      assertThat(blocksInTheSnapshot().getLocatedBlocks()).hasSize(2);

      hdfs.move(hdfs.nameNode(), older);

      assertThatThrownBy(this::blocksInTheSnapshot).hasMessageContaining("Index 1 out of bounds");
    }

    void renameInASnapshot() throws IOException {
      // Each test begins from one image, and would use the ids of blocks that the DataNode has.
      hdfs.dataNode().kill();
      FileUtil.fullyDelete(hdfs.directoryOf(hdfs.dataNode()).resolve("dfs").toFile());
      hdfs.move(hdfs.dataNode(), older);
      hdfs.write("/past/file", "x".repeat(Hdfs.BLOCK_SIZE + 1));
      hdfs.files().allowSnapshot(path("/past"));
      hdfs.files().createSnapshot(path("/past"), "first");
      hdfs.files().rename(path("/past/file"), path("/past/renamed"));
    }

    LocatedBlocks blocksInTheSnapshot() throws IOException {
      return hdfs.files().getClient().getLocatedBlocks("/past/.snapshot/first/file", 0);
    }

    /** At the very end of the log, Hadoop 2 would take such an edit for a torn one, and drop it. */
    void assertUnreadable(String cause) throws IOException {
      hdfs.files().mkdirs(path("/later"));
      assertDowngradeFails(cause);
    }

    void assertDowngradeFails(String cause) throws IOException {
      assertThatThrownBy(() -> hdfs.move(hdfs.nameNode(), older))
          .hasMessageContaining("did not start");
      assertThat(hdfs.nameNode().log()).contains(cause);
    }
  }
}
