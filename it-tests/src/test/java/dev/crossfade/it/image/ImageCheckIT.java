package dev.crossfade.it.image;

import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.hdfs.Features;
import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.support.Hadoops;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code check-image} against a running NameNode without HA. */
@Tag("extended")
class ImageCheckIT {
  @Test
  void aHistoryThatCorruptsHadoop2Fails(@TempDir Path directory) throws Exception {
    try (Hdfs hdfs = new Hdfs(directory).start(OLD)) {
      Checker checker = new Checker(directory, "--conf=" + hdfs.sandbox().confDirectory());
      hdfs.prepare();
      hdfs.moveStock(hdfs.nameNode(), NEW, Hdfs.STARTED);
      DistributedFileSystem files = hdfs.files();
      files.mkdirs(path("/d/sub"));
      files.allowSnapshot(path("/d"));
      files.createSnapshot(path("/d"), "s");
      hdfs.write("/d/sub/a", "a");
      hdfs.write("/d/sub/b", "b");
      files.concat(path("/d/sub/a"), new org.apache.hadoop.fs.Path[] {path("/d/sub/b")});

      assertThat(checker.fail(NEW, OLD))
          .contains(
              "stock Hadoop 2.7.3, on the image that it saved, cannot load it",
              "Cannot find an INode")
          .doesNotContain("3.3.6");
    }
  }

  @ParameterizedTest
  @CsvSource({"2.7.3, 3.3.6", "2.10.2, 3.4.1", "2.7.3, 3.5.0"})
  void aRichNamespacePassesBothWays(String from, String to, @TempDir Path directory)
      throws Exception {
    Distribution older = Hadoops.release(from);
    Distribution newer = Hadoops.release(to);
    try (Hdfs hdfs = new Hdfs(directory).start(older)) {
      Checker checker = new Checker(directory, "--conf=" + hdfs.sandbox().confDirectory());
      fill(hdfs, "/in-image");
      hdfs.prepare();
      fill(hdfs, "/in-edits");
      dropSnapshots(hdfs, "/in-image");

      assertThat(checker.pass(older, newer))
          .contains("Hadoop " + to + " with the agent loads", "as stock Hadoop " + from);

      hdfs.move(hdfs.nameNode(), newer, Hdfs.STARTED);
      hdfs.finalizeUpgrade();
      fill(hdfs, "/in-new-image").newer();
      hdfs.checkpoint();
      fill(hdfs, "/in-new-edits").newer();
      dropSnapshots(hdfs, "/in-new-image");

      assertThat(checker.pass(newer, older))
          .contains("stock Hadoop " + from + " loads", "as Hadoop " + to + " with the agent");
      assertThat(checker.notChecked(older, newer)).contains("no NameNode runs Hadoop " + from);
      assertThat(checker.notChecked(older, newer, "--namenode=localhost"))
          .contains("it runs Hadoop " + to);

      hdfs.files().setSafeMode(org.apache.hadoop.fs.SafeModeAction.ENTER);
      assertThat(checker.notChecked(newer, older)).contains("is in safe mode");
      hdfs.nameNode().kill();
      assertThat(checker.notChecked(newer, older)).contains("it is down");
      assertThat(
              checker.pass(newer, older, "-Dhadoop.tmp.dir=" + hdfs.directoryOf(hdfs.nameNode())))
          .contains("the storage in " + hdfs.storageOf(hdfs.nameNode()).getParent());
    }
  }

  private static Features fill(Hdfs hdfs, String root) throws IOException {
    Features features = new Features(hdfs, root).common();
    hdfs.files().getDelegationToken("renewer");
    try (DistributedFileSystem writer = hdfs.newClient()) {
      FSDataOutputStream open = writer.create(features.at("past/open"));
      open.write(new byte[Hdfs.BLOCK_SIZE + 1]);
      open.hsync();
      writer.getClient().closeAllFilesBeingWritten(true);
    }
    hdfs.files().mkdirs(features.at("once"));
    hdfs.files().allowSnapshot(features.at("once"));
    hdfs.files().createSnapshot(features.at("once"), "s");
    return features;
  }

  /** On replay Hadoop 3 gives the directory a new time for this, and 2.7 does not. */
  private static void dropSnapshots(Hdfs hdfs, String root) throws IOException {
    hdfs.files().deleteSnapshot(path(root + "/once"), "s");
    hdfs.files().disallowSnapshot(path(root + "/once"));
  }
}
