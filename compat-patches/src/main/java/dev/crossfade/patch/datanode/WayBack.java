package dev.crossfade.patch.datanode;

import dev.crossfade.patch.conf.Formats;
import dev.crossfade.patch.conf.OldRelease;
import dev.crossfade.patch.conf.VersionFiles;
import dev.crossfade.selector.Names;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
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
final class WayBack {
  /** 256 x 256 folders of blocks. */
  static final int LAYOUT_OF_2_7 = -56;

  /** 32 x 32 folders, since 2.8. */
  static final int LATER_LAYOUT = -57;

  private static final String TO_2_7 = "2.7";
  private static final String TO_2_10 = "2.10";
  private static final String NONE = "none";

  /** Each patched class has its own copy of a field, so they share the decision by a property. */
  private static final String PROPERTY = "crossfade.datanode.way-back";

  private static @Nullable String decision;

  private WayBack() {}

  static boolean leadsTo27() {
    return TO_2_7.equals(decision());
  }

  static boolean leadsTo210() {
    return TO_2_10.equals(decision());
  }

  private static @Nullable String decision() {
    if (decision == null) {
      decision = System.getProperty(PROPERTY);
    }
    return decision;
  }

  static void decide(Configuration conf, NamespaceInfo pool, Collection<StorageLocation> disks) {
    if (decision != null) {
      return;
    }
    String choice = Formats.areOld(conf) ? choose(conf, pool, disks) : NONE;
    System.setProperty(PROPERTY, choice);
    decision = choice;
    if (choice.equals(TO_2_7)) {
      Storage.LOG.info("Crossfade keeps the block layout of Hadoop 2.7");
    }
  }

  private static String choose(
      Configuration conf, NamespaceInfo pool, Collection<StorageLocation> disks) {
    boolean oldPool = pool.getLayoutVersion() == OldRelease.NAME_NODE_LAYOUT;
    boolean from27 = OldRelease.is27(conf);
    Set<Integer> own = layoutsOf(pool.getBlockPoolID(), disks);
    // Other pools count only for a new one, as their folders may be left over from long ago.
    Set<Integer> found = own.isEmpty() ? layoutsOf(null, disks) : own;
    if (own.contains(LAYOUT_OF_2_7)
        || found.equals(Collections.singleton(LAYOUT_OF_2_7))
        || (found.isEmpty() && oldPool && from27)) {
      return TO_2_7;
    }
    return oldPool ? TO_2_10 : NONE;
  }

  /** The blocks of such a disk would be looked for in the wrong folders. */
  static void refuseIfConverted(NamespaceInfo pool, StorageLocation disk) throws IOException {
    if (leadsTo27()
        && layoutsOf(pool.getBlockPoolID(), Collections.singleton(disk)).contains(LATER_LAYOUT)) {
      throw new IOException(
          disk
              + " has been converted to Hadoop 3's block layout, and this DataNode keeps Hadoop"
              + " 2.7's. Take that disk out of dfs.datanode.data.dir, or convert the others by"
              + " starting this DataNode with "
              + Names.FORMATS
              + "=hadoop3.");
    }
  }

  /** Of one block pool, or of all. */
  private static Set<Integer> layoutsOf(@Nullable String pool, Collection<StorageLocation> disks) {
    Set<Integer> layouts = new HashSet<>();
    for (StorageLocation disk : disks) {
      URI root = disk.getUri();
      File[] folders =
          "file".equals(root.getScheme()) ? new File(root.getPath(), "current").listFiles() : null;
      for (File folder : folders == null ? new File[0] : folders) {
        if (pool == null || pool.equals(folder.getName())) {
          layouts.add(layoutOf(folder));
        }
      }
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
