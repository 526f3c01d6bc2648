package dev.crossfade.patch.formats.namenode;

import dev.crossfade.patch.common.OldRelease;
import dev.crossfade.patch.common.VersionFiles;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.StartupOption;
import org.apache.hadoop.hdfs.server.common.Storage.StorageDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;
import org.jspecify.annotations.Nullable;

/** A NameNode's storage directories in Hadoop 2's layout. */
final class LegacyStorage {
  private LegacyStorage() {}

  static boolean isFoundIn(NNStorage storage) {
    for (StorageDirectory directory : storage.dirIterable(null)) {
      if (VersionFiles.layoutIn(directory.getCurrentDir()) == LegacyLayout.VERSION) {
        return true;
      }
    }
    return false;
  }

  /** Returns the option under which Hadoop loads the old layout and leaves it as it is. */
  static StartupOption startupOptionFor(StartupOption option, Configuration conf)
      throws IOException {
    if (option == StartupOption.METADATAVERSION || option == StartupOption.IMPORT) {
      return option;
    }
    if (option == StartupOption.UPGRADE || option == StartupOption.UPGRADEONLY) {
      throw new IOException(
          option.getName()
              + " would convert the storage, and make a downgrade to Hadoop 2"
              + " impossible. Use -rollingUpgrade started, or set "
              + Names.FORMATS
              + "=hadoop3.");
    }
    String setting = newerSettingIn(conf);
    if (setting != null) {
      throw LegacyLayout.refusal(setting);
    }
    FSImage.LOG.info(
        "Crossfade keeps the formats of Hadoop {}", OldRelease.is27(conf) ? "2.7" : "2.10");
    if (option != StartupOption.ROLLINGUPGRADE) {
      // It lifts the check of the layout version, and starts no upgrade.
      StartupOption.ROLLINGUPGRADE.setRollingUpgradeStartupOption("started");
    }
    return StartupOption.ROLLINGUPGRADE;
  }

  /** A setting that is on, and that Hadoop 2's formats cannot hold. */
  static @Nullable String newerSettingIn(Configuration conf) {
    // Hadoop 2 would delete an ordered snapshot early, and die of the later edit that collects it.
    for (String key :
        Arrays.asList("dfs.namenode.snapshot.deletion.ordered", "dfs.namenode.provided.enabled")) {
      if (conf.getBoolean(key, false)) {
        return key + "=true";
      }
    }
    return null;
  }

  /** As Hadoop does, but with the version that was found. A directory that fails is set aside. */
  static void writeVersionFiles(NNStorage storage) throws IOException {
    // Hadoop's iterator would skip the directory after one that is set aside.
    List<StorageDirectory> directories = new ArrayList<>();
    for (StorageDirectory directory : storage.dirIterable(null)) {
      directories.add(directory);
    }
    for (StorageDirectory directory : directories) {
      writeVersionFile(storage, directory);
    }
  }

  /** Gives each VERSION file the old layout. A new directory gets none, as it has no image yet. */
  static void resetLayoutVersion(NNStorage storage) throws IOException {
    storage.layoutVersion = LegacyLayout.VERSION;
    List<StorageDirectory> directories = new ArrayList<>();
    for (StorageDirectory directory : storage.dirIterable(null)) {
      if (VersionFiles.layoutIn(directory.getCurrentDir()) < LegacyLayout.VERSION) {
        directories.add(directory);
      }
    }
    for (StorageDirectory directory : directories) {
      writeVersionFile(storage, directory);
    }
  }

  private static void writeVersionFile(NNStorage storage, StorageDirectory directory)
      throws IOException {
    try {
      storage.writeProperties(directory);
    } catch (IOException e) {
      FSImage.LOG.warn("Cannot write {}", directory.getVersionFile(), e);
      storage.reportErrorOnFile(directory.getVersionFile());
      if (storage.getNumStorageDirs() == 0) {
        throw new IOException("No storage directory is left", e);
      }
    }
  }

  static void format(NNStorage storage, NamespaceInfo info) throws IOException {
    // Hadoop formats in no layout but its own.
    storage.format(
        new NamespaceInfo(
            info.getNamespaceID(), info.getClusterID(), info.getBlockPoolID(), info.getCTime()));
    storage.layoutVersion = LegacyLayout.VERSION;
    for (StorageDirectory directory : storage.dirIterable(null)) {
      storage.writeProperties(directory);
    }
  }

  static void copyLegacyLayout(int layout, NamespaceInfo info) {
    if (layout == LegacyLayout.VERSION) {
      info.layoutVersion = layout;
    }
  }

  /** Once the namespace may hold what only Hadoop 3 can, an old image would drop that. */
  static void leaveLegacyLayout(FSNamesystem namesystem) throws IOException {
    if (LegacyLayout.isWrittenBy(namesystem)) {
      FSImage.LOG.warn(
          "Crossfade leaves Hadoop 2's formats, as this namespace already has an image or edits in"
              + " Hadoop 3's. A NameNode was committed, or ran without the agent.");
      NNStorage storage = namesystem.getFSImage().getStorage();
      storage.writeAll();
      NameNodeRepair.report(storage);
    }
  }
}
