package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Hadoops;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults with snapshots that a stock NameNode has on its own, with no upgrade. */
@Tag("extended")
class SnapshotFaultsIT {
  private static final String TWO_BLOCKS = "x".repeat(Hdfs.BLOCK_SIZE) + "end";

  private Hdfs hdfs;

  @BeforeEach
  void create(@TempDir Path directory) throws IOException {
    hdfs = new Hdfs(directory);
  }

  @AfterEach
  void stop() throws IOException {
    hdfs.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"2.10.2", "3.3.6", "3.4.1"})
  void deletingTheLastSnapshotOfATruncatedFile(String version) throws IOException {
    Distribution hadoop = Hadoops.release(version);
    hdfs.start(hadoop).files().mkdirs(path("/past/folder"));
    hdfs.files().allowSnapshot(path("/past"));
    hdfs.files().createSnapshot(path("/past"), "first");
    hdfs.write("/past/folder/file", TWO_BLOCKS);
    List<String> blocks = blocksOf("/past/folder/file");
    hdfs.files().createSnapshot(path("/past"), "second");
    hdfs.files().truncate(path("/past/folder/file"), Hdfs.BLOCK_SIZE);
    hdfs.files().delete(path("/past/folder"), true);

    assertThatThrownBy(() -> hdfs.files().deleteSnapshot(path("/past"), "second"))
        .hasMessageContainingAll("\"bc\" is null", "updateReplicationFactor");
    assertThat(hdfs.read("/past")).doesNotContainKey("/past/.snapshot/second");

    // A NameNode looks for excess replicas only once a report has followed a heartbeat. That order
    // is certain only when the DataNode starts.
    hdfs.dataNode().kill();
    hdfs.moveWithout("", hdfs.nameNode(), hadoop);
    hdfs.moveStock(hdfs.dataNode(), hadoop);
    assertThat(hdfs.read("/past")).as("never logged").containsKey("/past/.snapshot/second");

    hdfs.files().deleteSnapshot(path("/past"), "second");

    awaitErased(blocks);
    hdfs.moveStock(hdfs.nameNode(), hadoop);
    assertThat(hdfs.read("/past"))
        .containsOnlyKeys("/past", "/past/.snapshot/first", "/past/.snapshot/first/folder");
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.4.1"})
  void truncatingAFileThatLeftItsSnapshotsDirectory(String version) throws IOException {
    Distribution hadoop = Hadoops.release(version);
    hdfs.start(hadoop).move(hdfs.nameNode(), hadoop);
    List<Integer> lengths = List.of(0, 1, Hdfs.BLOCK_SIZE, Hdfs.BLOCK_SIZE + 1);
    for (int length : lengths) {
      hdfs.write("/past/" + length, TWO_BLOCKS);
    }
    hdfs.write("/past/stock", TWO_BLOCKS);
    hdfs.files().allowSnapshot(path("/past"));
    hdfs.files().createSnapshot(path("/past"), "first");
    Map<String, Entry> snapshot = hdfs.read("/past/.snapshot/first");

    for (int length : lengths) {
      moveOutAndTruncate("/" + length, length);
    }

    awaitEarlierDeletions();
    assertThat(hdfs.read("/past/.snapshot/first")).isEqualTo(snapshot);
    hdfs.move(hdfs.nameNode(), hadoop);
    assertThat(hdfs.read("/past/.snapshot/first")).as("replayed").isEqualTo(snapshot);
    hdfs.checkpoint();
    hdfs.moveStock(hdfs.nameNode(), hadoop);
    assertThat(hdfs.read("/past/.snapshot/first")).as("loaded").isEqualTo(snapshot);

    List<String> blocks = blocksOf("/past/.snapshot/first/stock");
    moveOutAndTruncate("/stock", 0);
    awaitErased(blocks);
  }

  private void moveOutAndTruncate(String file, int length) throws IOException {
    hdfs.files().rename(path("/past" + file), path(file));
    hdfs.files().truncate(path(file), length);
    await().until(() -> hdfs.files().isFileClosed(path(file)));
    assertThat(hdfs.read(file).get(file).content()).isEqualTo(TWO_BLOCKS.substring(0, length));
  }

  private void awaitEarlierDeletions() throws IOException {
    hdfs.write("/last", "x");
    List<String> blocks = blocksOf("/last");
    hdfs.files().delete(path("/last"), false);
    awaitErased(blocks);
  }

  private List<String> blocksOf(String file) throws IOException {
    List<String> blocks =
        hdfs.files().getClient().getLocatedBlocks(file, 0).getLocatedBlocks().stream()
            .map(block -> block.getBlock().getBlockName())
            .toList();
    assertThat(blocks).isNotEmpty().allMatch(this::isOnDisk);
    return blocks;
  }

  private void awaitErased(List<String> blocks) {
    await().until(() -> blocks.stream().noneMatch(this::isOnDisk));
  }

  private boolean isOnDisk(String block) {
    return !hdfs.find(hdfs.dataNode(), "/" + block).isEmpty();
  }
}
