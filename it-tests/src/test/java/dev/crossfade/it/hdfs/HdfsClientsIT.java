package dev.crossfade.it.hdfs;

import static dev.crossfade.it.programs.HdfsClientReport.LENGTH;
import static dev.crossfade.it.programs.HdfsClientReport.content;
import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.programs.HdfsClientReport;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/**
 * What stock clients of both versions get from a Hadoop 3 NameNode, without the agent and with it.
 */
class HdfsClientsIT {
  @Nested
  class MainPair extends Clients {
    MainPair() {
      super(Hadoops.OLD, Hadoops.NEW);
    }
  }

  @Nested
  @Tag("extended")
  class From210To34 extends Clients {
    From210To34() {
      super(Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
    }
  }

  @Nested
  @Tag("extended")
  class From27To34 extends Clients {
    From27To34() {
      super(Hadoops.OLD, Hadoops.release("3.4.1"));
    }
  }

  @Nested
  @Tag("extended")
  class From27To35 extends Clients {
    From27To35() {
      super(Hadoops.OLD, Hadoops.release("3.5.0"));
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  abstract static class Clients {
    private static final String POLICY = "XOR-2-1-1024k";

    private final Distribution older;
    private final Distribution newer;
    private Sandbox sandbox;
    private DistributedFileSystem hdfs;
    private Map<String, String> oldOnStock;
    private Map<String, String> newOnStock;
    private Map<String, String> oldOnPatched;
    private Map<String, String> newOnPatched;

    Clients(Distribution older, Distribution newer) {
      this.older = older;
      this.newer = newer;
    }

    @BeforeAll
    void look(@TempDir Path directory) throws IOException {
      sandbox = Sandboxes.withQuickCloses(directory);
      sandbox
          .set("dfs.client.retry.window.base", "1")
          .set("dfs.namenode.redundancy.considerLoad", "false");
      sandbox.set("dfs.client.block.write.locateFollowingBlock.retries", "3");
      Daemon nameNode = sandbox.add(Role.NAME_NODE, newer);
      for (int i = 0; i < 3; i++) {
        sandbox.add(Role.DATA_NODE, newer);
      }
      sandbox.start();
      hdfs = (DistributedFileSystem) FileSystem.get(WordCountRun.confOf(sandbox));
      prepareFiles();
      newOnStock = reportOf(newer, "new-on-stock");
      oldOnStock = reportOf(older, "old-on-stock");

      // What the old client wrote is corrupt, and would keep the NameNode in safe mode.
      nameNode.set("dfs.namenode.safemode.threshold-pct", "0");
      nameNode.javaOptions(Hadoops.AGENT).restart();
      Wait.until(
          "all parts to be reported",
          () ->
              hdfs.getFileBlockLocations(path("/striped/large"), 0, LENGTH)[0].getHosts().length
                  == 3);
      newOnPatched = reportOf(newer, "new-on-patched");
      oldOnPatched = reportOf(older, "old-on-patched");
    }

    private void prepareFiles() throws IOException {
      hdfs.enableErasureCodingPolicy(POLICY);
      hdfs.mkdirs(path("/striped"));
      hdfs.setErasureCodingPolicy(path("/striped"), POLICY);
      Map<String, Integer> lengths =
          Map.of("/acl", 1, "/hot/file", 10, "/striped/small", 100, "/striped/large", LENGTH);
      for (String file : lengths.keySet()) {
        try (OutputStream out = hdfs.create(path(file))) {
          out.write(content(LENGTH), 0, lengths.get(file));
        }
      }
      hdfs.modifyAclEntries(path("/acl"), AclEntry.parseAclSpec("user:bob:rw-", true));
      hdfs.setStoragePolicy(path("/hot"), "HOT");
    }

    private Map<String, String> reportOf(Distribution client, String name) throws IOException {
      Path report = sandbox.directory().resolve(name);
      sandbox
          .client(client)
          .addJar(OwnJars.jarOf(HdfsClientReport.class))
          .run(HdfsClientReport.class.getName(), report.toString(), "/striped/" + name)
          .succeed();
      Properties seen = new Properties();
      try (InputStream in = Files.newInputStream(report)) {
        seen.load(in);
      }
      Map<String, String> byName = new TreeMap<>();
      seen.forEach((key, value) -> byName.put((String) key, (String) value));
      return byName;
    }

    @AfterAll
    void stop() {
      sandbox.close();
    }

    @Test
    void anOldClientSeesAclsAgain() {
      assertThat(oldOnStock.get("getfacl")).contains("group::rw-").doesNotContain("bob");
      assertThat(oldOnStock.get("ls")).isEqualTo("-rw-rw-r-- ");

      assertThat(oldOnPatched.get("getfacl")).contains("user:bob:rw-", "group::r--", "mask::rw-");
      assertThat(oldOnPatched).containsEntry("ls", "-rw-rw-r--+").containsEntry("mode", "664");
    }

    @Test
    void anOldClientCountsUnderAStoragePolicy() {
      if (older == Hadoops.OLD) {
        assertThat(oldOnStock.get("count")).contains("missing required fields");
      }
      assertThat(oldOnPatched.get("count")).isEqualTo("10");
    }

    @Test
    void aPathBelowAFileDoesNotExist() {
      assertThat(oldOnStock.get("delete below a file")).contains("AccessControlException");
      assertThat(oldOnStock.get("open below a file")).contains("AccessControlException");

      assertThat(oldOnPatched.get("delete below a file")).isEqualTo("false");
      assertThat(oldOnPatched.get("open below a file")).contains("FileNotFoundException");
    }

    @Test
    void anOldInotifyStreamPassesATruncation() {
      if (older == Hadoops.OLD) {
        assertThat(oldOnStock.get("inotify")).contains("missing required fields");
      }
      assertThat(oldOnPatched.get("inotify"))
          .endsWith((older == Hadoops.OLD ? "CLOSE" : "TRUNCATE") + ", UNLINK]");
    }

    @Test
    void anOldReaderOfAStripedFileGetsRightBytesOrTheCause() {
      assertThat(oldOnStock.get("striped read")).contains("BlockMissingException");
      assertThat(oldOnStock.get("striped positioned read"))
          .isNotEqualTo("right bytes")
          .doesNotContain("erasure");

      for (String call : List.of("striped read", "striped positioned read", "striped checksum")) {
        assertThat(oldOnPatched.get(call))
            .as(call)
            .contains("erasure coding", "Use a Hadoop 3 client");
      }
      assertThat(oldOnPatched.get("one cell")).isEqualTo("right bytes");
    }

    @Test
    void anOldWriterInAStripedDirectoryMakesAReplicatedFile() throws IOException {
      assertThat(hdfs.getErasureCodingPolicy(path("/striped/old-on-stock"))).isNotNull();
      assertThatThrownBy(
              () ->
                  assertThat(hdfs.open(path("/striped/old-on-stock")).readAllBytes())
                      .isEqualTo(content(LENGTH)))
          .isInstanceOfAny(IOException.class, AssertionError.class);

      assertThat(hdfs.getErasureCodingPolicy(path("/striped/old-on-patched"))).isNull();
      assertThat(hdfs.open(path("/striped/old-on-patched"))).hasBinaryContent(content(LENGTH));
    }

    @Test
    void aNewClientSeesNoOtherChange() throws IOException {
      Map<String, String> expected = new TreeMap<>(newOnStock);
      expected.put("delete below a file", oldOnPatched.get("delete below a file"));
      expected.keySet().remove("open below a file");

      assertThat(newOnPatched)
          .containsAllEntriesOf(expected)
          .containsEntry("striped read", "right bytes")
          .containsEntry("striped hosts", "3");
      assertThat(hdfs.getErasureCodingPolicy(path("/striped/new-on-patched"))).isNotNull();
    }

    @Test
    void aNewClientStillRebuildsTheFirstPartWhenItIsGone() throws IOException {
      var group = hdfs.getClient().getLocatedBlocks("/striped/large", 0).get(0).getBlock();
      List<Path> parts;
      try (Stream<Path> files = Files.walk(sandbox.directory())) {
        parts = files.filter(file -> file.endsWith(group.getBlockName())).toList();
      }
      assertThat(parts).hasSize(1);
      Files.delete(parts.get(0));

      assertThat(hdfs.open(path("/striped/large"))).hasBinaryContent(content(LENGTH));
    }

    @Test
    void theOutcomesShowInTheLogAndOverJmx() throws IOException {
      Daemon nameNode = sandbox.first(Role.NAME_NODE);

      assertThat(nameNode.log()).containsOnlyOnce("Crossfade: patches applied: ");
      assertThat(nameNode.log()).containsPattern("patches applied: [^;]*\\bacl, ");
      assertThat(nameNode.jmx("Crossfade:name=Patches"))
          .containsPattern("\"Applied\" : [^]]*\"acl\"");
    }
  }
}
