package dev.crossfade.patch.formats.datanode;

import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.OldRelease;
import dev.crossfade.patch.common.VersionFiles;
import dev.crossfade.patch.common.storage.MarkerFiles;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.common.Storage;
import org.apache.hadoop.hdfs.server.datanode.StorageLocation;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;
import org.jspecify.annotations.Nullable;

/**
 * Which Hadoop 2 must still be able to use this DataNode's disks. It is decided once, at the first
 * block pool, as Hadoop has one layout for the whole process.
 */
final class DataNodeLayoutTarget {
  /** 256 x 256 directories of blocks. */
  static final int LAYOUT_OF_2_7 = -56;

  /** 32 x 32 directories, since 2.8. */
  static final int LATER_LAYOUT = -57;

  private static final String TO_2_7 = StorageMarker.V2_7;
  private static final String TO_2_10 = StorageMarker.V2_10;
  private static final String NONE = StorageMarker.NONE;

  /**
   * A system property, because each patched class has its own copy of our fields and links to no
   * class of ours. The static DatanodeUtil.idToBlockDir needs the decision too, and has no
   * configuration or other object of the DataNode at hand.
   */
  private static final String PROPERTY = "crossfade.internal.disks-kept-for";

  private static @Nullable String decision;

  private DataNodeLayoutTarget() {}

  static boolean is27() {
    return TO_2_7.equals(decision());
  }

  static boolean is210() {
    return TO_2_10.equals(decision());
  }

  private static @Nullable String decision() {
    if (decision == null) {
      decision = System.getProperty(PROPERTY);
    }
    return decision;
  }

  /** The directory of a finalized block. */
  static File directoryOf(long block, File finalized, int layout) {
    int mask = layout == LAYOUT_OF_2_7 ? 0xFF : 0x1F;
    return new File(
        finalized,
        "subdir" + ((block >> 16) & mask) + File.separator + "subdir" + ((block >> 8) & mask));
  }

  static void decide(Configuration conf, NamespaceInfo pool, Collection<StorageLocation> disks)
      throws IOException {
    if (decision != null) {
      return;
    }
    String choice = Formats.areOld(conf) ? choose(conf, pool, disks) : NONE;
    System.setProperty(PROPERTY, choice);
    decision = choice;
    if (choice.equals(TO_2_7)) {
      Storage.LOG.info("Crossfade keeps the block layout of Hadoop 2.7");
    }
    StorageReports.ofWhole(choice, StorageReports.NOT_OPEN);
  }

  private static String choose(
      Configuration conf, NamespaceInfo pool, Collection<StorageLocation> disks)
      throws IOException {
    boolean oldPool = pool.getLayoutVersion() == OldRelease.NAME_NODE_LAYOUT;
    boolean from27 = OldRelease.is27(conf);
    List<File> roots = rootsOf(pool.getBlockPoolID(), disks);
    Set<Integer> own = layoutsOf(roots);
    // Other pools count only for a new one, as their directories may be left over from long ago.
    Set<Integer> found = own.isEmpty() ? layoutsOf(rootsOf(null, disks)) : own;
    boolean for27 =
        found.isEmpty()
            ? oldPool && from27
            : own.contains(LAYOUT_OF_2_7)
                || found.equals(Collections.singleton(LAYOUT_OF_2_7))
                || (from27 && cameFrom27(conf, roots, oldPool));
    if (for27 && !ConvertedBlockPool.isAnyInUpgrade(roots)) {
      return TO_2_7;
    }
    return oldPool ? TO_2_10 : NONE;
  }

  /** Only a marker counts under a NameNode in Hadoop 3's layout, whose cluster may be done. */
  private static boolean cameFrom27(Configuration conf, List<File> roots, boolean oldPool)
      throws IOException {
    String named = Formats.namedLine(conf);
    if (oldPool && named.equals(TO_2_7)) {
      return true;
    }
    boolean keepsOldCopy = false;
    for (File root : roots) {
      String marked = MarkerFiles.read(new File(root, MarkerFiles.KEPT));
      if (!marked.equals(NONE)) {
        return marked.equals(TO_2_7);
      }
      keepsOldCopy |= VersionFiles.layoutIn(new File(root, "previous")) == LAYOUT_OF_2_7;
    }
    return oldPool && named.equals(NONE) && keepsOldCopy;
  }

  /** Looks at the disks again, once Hadoop has opened a block pool on them. */
  static void report(Configuration conf, NamespaceInfo pool, Collection<StorageLocation> disks) {
    List<File> roots = rootsOf(pool.getBlockPoolID(), disks);
    String reason = StorageReports.CAN_GO_BACK;
    if (!Formats.areOld(conf)) {
      reason = StorageMarker.whyNotKept(conf);
    } else if (ConvertedBlockPool.isAnyInUpgrade(roots)) {
      reason =
          "The disks were converted in an `hdfs namenode -upgrade`, which can still be rolled back."
              + " Run `hdfs dfsadmin -finalizeUpgrade`, and restart the DataNode.";
    } else if (is27() && layoutsOf(roots).contains(LATER_LAYOUT)) {
      reason =
          "A disk could not be converted back to 2.7's block layout. Correct the fault that the"
              + " DataNode's log names, and restart it.";
    } else if (!is27() && !is210()) {
      reason =
          "The NameNode was in Hadoop 3's layout when this DataNode started."
              + " Restart the DataNode once the NameNode reports that it can be"
              + " downgraded.";
    }
    StorageReports.ofPart(pool.getBlockPoolID(), reason);
    StorageReports.ofPart(StorageReports.WHOLE, StorageReports.CAN_GO_BACK);
  }

  /** The directories of one block pool, or of all. */
  private static List<File> rootsOf(@Nullable String pool, Collection<StorageLocation> disks) {
    List<File> roots = new ArrayList<>();
    for (StorageLocation disk : disks) {
      URI root = disk.getUri();
      File[] directories =
          "file".equals(root.getScheme()) ? new File(root.getPath(), "current").listFiles() : null;
      for (File directory : directories == null ? new File[0] : directories) {
        if (pool == null || pool.equals(directory.getName())) {
          roots.add(directory);
        }
      }
    }
    return roots;
  }

  private static Set<Integer> layoutsOf(List<File> roots) {
    Set<Integer> layouts = new HashSet<>();
    for (File root : roots) {
      layouts.add(layoutOf(root));
    }
    layouts.remove(VersionFiles.NONE);
    return layouts;
  }

  /** Hadoop undoes a conversion that was cut short. */
  private static int layoutOf(File pool) {
    int layout = VersionFiles.layoutIn(new File(pool, "current"));
    return layout == VersionFiles.NONE
        ? VersionFiles.layoutIn(new File(pool, "previous.tmp"))
        : layout;
  }
}
