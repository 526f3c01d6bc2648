package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jdks;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.security.token.Token;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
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

/** One scenario: HDFS goes up, down, up, down after a finalize, and at last commits. */
class DowngradeIT {
  @Nested
  class MainPair extends Steps {
    MainPair() {
      super("2.7.3", "3.3.6");
    }
  }

  @Nested
  @Tag("extended")
  class NewestPair extends Steps {
    NewestPair() {
      super("2.10.2", "3.4.1");
    }
  }

  @Nested
  @Tag("extended")
  class WidestPair extends Steps {
    WidestPair() {
      super("2.7.3", "3.4.1");
    }
  }

  @Nested
  @Tag("extended")
  class From27To35 extends Steps {
    From27To35() {
      super("2.7.3", "3.5.0");
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  @TestMethodOrder(MethodOrderer.OrderAnnotation.class)
  abstract static class Steps {
    private static final String ROOT = "/kept";
    private static final String STRIPED = "RS-6-3-1024k";

    private final Distribution older;
    private final Distribution newer;
    private final List<Token<?>> tokens = new ArrayList<>();
    private Hdfs hdfs;
    private DistributedFileSystem files;
    private Features during;
    private Map<String, Entry> expected;
    private Set<String> blockLayout;

    Steps(String older, String newer) {
      this.older = Hadoops.release(older).withJavaHome(Jdks.JAVA_8);
      this.newer = Hadoops.release(newer);
    }

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
      hdfs = new Hdfs(directory);
      hdfs.start(older).skipEarlyBlockIds();
      files = hdfs.files();
    }

    @AfterAll
    void stop() throws IOException {
      hdfs.close();
    }

    @Test
    @Order(1)
    void theUpgradeConvertsNothing() throws IOException {
      new Features(hdfs, ROOT + "/before").common();
      expected = hdfs.read(ROOT);
      blockLayout = hdfs.layoutsOf(hdfs.dataNode());

      hdfs.prepare();
      hdfs.move(hdfs.nameNode(), newer, Hdfs.STARTED);
      hdfs.move(hdfs.dataNode(), newer, Names.AGENT_GUARD);

      assertKept();
      assertOldLayouts();
    }

    @Test
    @Order(2)
    void whatHadoop2CannotHoldIsRefused() throws IOException {
      during = new Features(hdfs, ROOT + "/during").common().newer();
      expected = hdfs.read(ROOT);
      var directory = during.at("limited");

      assertRefused("Erasure coding", () -> files.setErasureCodingPolicy(directory, STRIPED));
      assertRefused("Erasure coding", () -> files.setErasureCodingPolicy(directory, null));
      assertRefused("Erasure coding", () -> files.enableErasureCodingPolicy("XOR-2-1-1024k"));
      assertRefused(
          "Erasure coding", () -> files.createFile(during.at("new")).ecPolicyName(STRIPED).build());
      assertRefused(
          "A quota for PROVIDED",
          () -> files.setQuotaByStorageType(directory, StorageType.PROVIDED, 1));
      assertRefused("policy PROVIDED", () -> files.setStoragePolicy(directory, "provided"));
      assertRefused(
          "policy PROVIDED",
          () ->
              files
                  .createFile(during.at("cut"))
                  .overwrite(true)
                  .storagePolicyName("PROVIDED")
                  .build());
      if (!newer.version().startsWith("3.3")) {
        assertRefused("policy ALL_NVDIMM", () -> files.setStoragePolicy(directory, "ALL_NVDIMM"));
        // A zone's attribute: the cipher SM4, the protocol's version, and the key's name.
        byte[] zone = {8, 3, 16, 2, 26, 5, 'i', 'n', 'n', 'e', 'r'};
        assertRefused(
            "cipher SM4",
            () ->
                files.setXAttr(
                    path("/.reserved/raw" + directory), "raw.hdfs.crypto.encryption.zone", zone));
      }
      CachePoolInfo pool = new CachePoolInfo(during.pool()).setDefaultReplication((short) 2);
      assertRefused("default replication", () -> files.modifyCachePool(pool));
      assertRefused("default replication", () -> files.addCachePool(pool));
      assertRefused("nested encryption zone", this::moveNestedZone);
      files.createSnapshot(during.at("past"), "before the move");
      files.rename(during.at("past/quota/file"), during.at("past/renamed"));
      files.rename(during.at("past/renamed"), during.at("outside"));
      assertRefused("former name", () -> files.truncate(during.at("outside"), 0));
      files.rename(during.at("outside"), during.at("past/renamed"));
      expected = hdfs.read(ROOT);
      assertRefused("under the file's former name", this::truncateRenamedFile);
      assertKept();
    }

    private void moveNestedZone() throws IOException {
      files.rename(during.at("zone/nested"), during.at("zone/moved"), Rename.NONE);
    }

    private void truncateRenamedFile() throws IOException {
      assertThat(files.truncate(during.at("past/renamed"), Hdfs.BLOCK_SIZE)).isTrue();
    }

    private static void assertRefused(String what, ThrowingCallable request) {
      assertThatThrownBy(request)
          .hasMessageContainingAll(
              what, "is refused while HDFS keeps Hadoop 2's formats", Hdfs.COMMITTED);
    }

    @Test
    @Order(3)
    void stockHadoop2ReplaysTheEdits() throws Exception {
      downgradeWithAnOpenFile("replayed", false);

      assertThat(expected.get(ROOT + "/during/zone/nested/secret").attributes())
          .containsEntry("key", "inner");
    }

    @Test
    @Order(4)
    void stockHadoop2LoadsTheImageAfterTheTrashIsFreed() throws Exception {
      // What Hadoop 3 has loaded from an image, it saves in another way than what it has made.
      hdfs.checkpoint();
      hdfs.move(hdfs.nameNode(), newer);
      hdfs.write("/deleted", "soon in the trash");
      files.delete(path("/deleted"), false);
      await().until(() -> !hdfs.find(hdfs.dataNode(), "/trash/.*/blk_\\d+").isEmpty());
      hdfs.finalizeUpgrade();
      await().until(() -> hdfs.find(hdfs.dataNode(), "/trash").isEmpty());
      var snapshot = files.createSnapshot(during.at("past"));
      long taken = files.getFileStatus(snapshot).getModificationTime();

      hdfs.move(
          hdfs.nameNode(),
          newer,
          "-Dcrossfade.hdfs.old-release=" + older.version().replaceFirst("\\.\\d+$", ""),
          "-Ddfs.image.parallel.load=true",
          "-Ddfs.image.parallel.inode.threshold=1");
      assertThat(files.getFileStatus(snapshot).getModificationTime()).isGreaterThanOrEqualTo(taken);
      Features after = new Features(hdfs, ROOT + "/after").common().newer();
      if (older.version().startsWith("2.10")) {
        files.rename(after.at("zone/nested"), after.at("zone/moved"), Rename.NONE);
        files.modifyCachePool(new CachePoolInfo(after.pool()).setDefaultReplication((short) 2));
      }
      hdfs.move(hdfs.dataNode(), older);
      downgradeWithAnOpenFile("checkpointed", true);
      String snapshots = after.at("past/.snapshot/first").toString();
      Map<String, Entry> past = hdfs.read(snapshots);
      hdfs.append(ROOT + "/after/past/quota/moved", "on Hadoop 2");
      assertThat(hdfs.read(snapshots)).isEqualTo(past);

      assertOldLayouts();
    }

    private void downgradeWithAnOpenFile(String name, boolean checkpoint) throws Exception {
      expected = hdfs.read(ROOT);
      tokens.add(files.getDelegationToken(System.getProperty("user.name")));
      try (FSDataOutputStream open = files.create(path("/" + name))) {
        open.writeBytes("on Hadoop 3, ");
        open.hflush();
        if (checkpoint) {
          hdfs.checkpoint();
        }

        hdfs.move(hdfs.nameNode(), older);

        open.writeBytes("and on Hadoop 2".repeat(500));
      }
      assertThat(hdfs.read("/" + name).get("/" + name).content())
          .isEqualTo("on Hadoop 3, " + "and on Hadoop 2".repeat(500));
      assertKept();
      for (Token<?> token : tokens) {
        assertThat(token.renew(files.getConf())).isGreaterThan(System.currentTimeMillis());
      }
      assertThat(
              files
                  .listCacheDirectives(new CacheDirectiveInfo.Builder().setPool("during").build())
                  .hasNext())
          .isTrue();
    }

    @Test
    @Order(5)
    void afterTheCommitStockHadoop3StartsAndHadoop2DoesNot() throws IOException {
      hdfs.prepare();
      hdfs.move(hdfs.nameNode(), newer, "-D" + Hdfs.COMMITTED, "-rollingUpgrade", "started");
      hdfs.move(hdfs.dataNode(), newer, "-D" + Hdfs.COMMITTED);
      hdfs.finalizeUpgrade();
      files.createFile(path("/striped")).ecPolicyName(STRIPED).blockSize(1 << 20).build().close();
      moveNestedZone();
      String whole = during.at("past/.snapshot/before the move/quota/file").toString();
      truncateRenamedFile();
      assertThat(hdfs.read(whole).get(whole).content()).isEqualTo(expected.get(whole).content());
      hdfs.checkpoint();
      expected = hdfs.read(ROOT);
      assertThatThrownBy(() -> hdfs.move(hdfs.nameNode(), older))
          .hasMessageContaining("Unexpected version of storage directory");
      hdfs.moveStock(hdfs.nameNode(), newer);

      assertKept();
      assertThat(files.getErasureCodingPolicy(path("/striped")).getName()).isEqualTo(STRIPED);
      assertThat(hdfs.layoutsOf(hdfs.dataNode())).containsExactly("-57");
    }

    @Test
    @Order(6)
    @Tag("extended")
    void theAgentLeavesAClusterOnHadoop3AsItIs() throws IOException {
      hdfs.moveStock(hdfs.dataNode(), newer);
      assertKept();
      Set<String> layout = hdfs.layoutsOf(hdfs.nameNode());

      hdfs.move(hdfs.nameNode(), newer);
      hdfs.move(hdfs.dataNode(), newer);
      files.mkdirs(path("/new"));
      files.setErasureCodingPolicy(path("/new"), STRIPED);
      files.setQuotaByStorageType(path("/new"), StorageType.PROVIDED, 1);
      hdfs.checkpoint();
      hdfs.moveStock(hdfs.nameNode(), newer);

      assertKept();
      assertThat(files.getErasureCodingPolicy(path("/new")).getName()).isEqualTo(STRIPED);
      assertThat(hdfs.layoutsOf(hdfs.nameNode())).isEqualTo(layout);
      assertThat(hdfs.layoutsOf(hdfs.dataNode())).containsExactly("-57");
    }

    private void assertKept() throws IOException {
      assertThat(hdfs.read(ROOT)).containsExactlyInAnyOrderEntriesOf(expected);
    }

    private void assertOldLayouts() throws IOException {
      assertThat(hdfs.layoutsOf(hdfs.nameNode())).containsExactly("-63");
      assertThat(hdfs.layoutsOf(hdfs.dataNode())).hasSize(1).isEqualTo(blockLayout);
    }
  }
}
