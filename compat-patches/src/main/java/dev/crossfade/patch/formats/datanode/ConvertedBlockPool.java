package dev.crossfade.patch.formats.datanode;

import dev.crossfade.patch.common.VersionFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.apache.hadoop.fs.FileUtil;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.server.common.Storage;

/**
 * A block pool's directory that a DataNode without the agent has converted from 2.7's layout.
 * Hadoop's own conversion takes it back: that links each block to the path that this patch gives,
 * and every version recovers from a crash in its middle. These are the steps before and after it.
 */
final class ConvertedBlockPool {
  private static final String CURRENT = "current";
  private static final String PREVIOUS = "previous";
  private static final String FINALIZED = "finalized";
  private static final String BEING_WRITTEN = "rbw";

  private ConvertedBlockPool() {}

  /** Converting back would replace the copy that a rollback of {@code -upgrade} needs. */
  static boolean isAnyInUpgrade(List<File> roots) {
    for (File root : roots) {
      if (isConverted(root, CURRENT) && hasOldCopy(root) && !isOfSameState(root)) {
        return true;
      }
    }
    return false;
  }

  /**
   * The conversion deletes {@code previous}, which alone has the blocks that a rollback must bring
   * back, and leaves {@code lazypersist} behind. It takes along what is in the trash.
   */
  static void prepare(File root) throws IOException {
    if (!isConverted(root, CURRENT)) {
      return;
    }
    Storage.LOG.warn("Crossfade returns {} to the block layout of Hadoop 2.7", root);
    File current = new File(root, CURRENT);
    File trash = new File(root, "trash");
    moveMissing(new File(current, "lazypersist"), new File(trash, FINALIZED), current);
    if (hasOldCopy(root)) {
      File previous = new File(root, PREVIOUS);
      moveMissing(new File(previous, FINALIZED), new File(trash, FINALIZED), current);
      moveMissing(new File(previous, BEING_WRITTEN), new File(trash, BEING_WRITTEN), current);
    }
  }

  /** Moves the files of the blocks that {@code current} lacks. */
  private static void moveMissing(File from, File to, File current) throws IOException {
    if (!from.isDirectory()) {
      return;
    }
    for (File file : FileUtil.listFiles(from)) {
      File target = new File(to, file.getName());
      long block = Block.getBlockId(file.getName());
      if (block == 0) {
        moveMissing(file, target, current);
      } else if (!holds(current, block)) {
        Files.createDirectories(to.toPath());
        Storage.rename(file, target);
      }
    }
  }

  private static boolean holds(File current, long block) {
    String name = Block.BLOCK_FILE_PREFIX + block;
    File directory =
        DataNodeLayoutTarget.directoryOf(
            block, new File(current, FINALIZED), DataNodeLayoutTarget.LATER_LAYOUT);
    return new File(directory, name).exists()
        || new File(new File(current, BEING_WRITTEN), name).exists();
  }

  /**
   * The conversion keeps what it found as {@code previous}. While that exists there is no trash,
   * and 2.7 refuses a rollback.
   */
  static void dropConvertedCopy(File root) throws IOException {
    if (isConverted(root, PREVIOUS) && isOfSameState(root)) {
      // Under this name, Hadoop goes on deleting it after a crash.
      File toDelete = new File(root, Storage.STORAGE_TMP_FINALIZED);
      Storage.rename(new File(root, PREVIOUS), toDelete);
      Storage.deleteDir(toDelete);
    }
  }

  private static boolean isConverted(File root, String copy) {
    return VersionFiles.layoutIn(new File(root, copy)) == DataNodeLayoutTarget.LATER_LAYOUT;
  }

  private static boolean hasOldCopy(File root) {
    return VersionFiles.layoutIn(new File(root, PREVIOUS)) == DataNodeLayoutTarget.LAYOUT_OF_2_7;
  }

  /** Only {@code -upgrade} gives the file system a new creation time. */
  private static boolean isOfSameState(File root) {
    return VersionFiles.valueIn(new File(root, PREVIOUS), "cTime")
        .equals(VersionFiles.valueIn(new File(root, CURRENT), "cTime"));
  }
}
