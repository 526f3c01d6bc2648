package dev.crossfade.patch.formats.namenode;

import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.OldRelease;
import dev.crossfade.patch.common.storage.MarkerFiles;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import java.io.File;
import java.io.IOException;
import java.util.EnumSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.apache.hadoop.hdfs.server.namenode.NNStorage.NameNodeFile;

/**
 * Returns a NameNode's storage to Hadoop 2's formats: its VERSION files first, and then an image
 * that covers all that Hadoop 2 cannot read. Nothing is deleted or overwritten, and a marker says
 * that the repair has begun, so after a crash it begins again.
 */
final class NameNodeRepair {
  private NameNodeRepair() {}

  /** Before the image is loaded, and so before anything can change the VERSION files. */
  static void mark(NNStorage storage, Configuration conf) throws IOException {
    boolean isOld = LegacyStorage.isFoundIn(storage);
    if (isOld && Formats.areOld(conf)) {
      // A crash may have left them with different versions, on which Hadoop does not start.
      LegacyStorage.resetLayoutVersion(storage);
    }
    String shown =
        isOld || MarkerFiles.has(storage, MarkerFiles.KEPT)
            ? MarkerFiles.HADOOP_2
            : StorageMarker.NONE;
    boolean kept = !StorageMarker.lineToKeep(conf, shown).equals(StorageMarker.NONE);
    MarkerFiles.set(storage, MarkerFiles.KEPT, kept);
    if (kept && MarkerFiles.has(storage, MarkerFiles.REPAIR)) {
      RepairState.needCheckpointFrom(storage, RepairState.IN_THIS_REPLAY);
    }
  }

  /** For an edit that Hadoop 2 cannot replay, though an old image holds its result. */
  static void noteNewerEdit(FSNamesystem namesystem, long transaction) throws IOException {
    NNStorage storage = namesystem.getFSImage().getStorage();
    if (RepairState.checkpointNeededFrom(storage) < transaction) {
      RepairState.needCheckpointFrom(storage, transaction);
    }
    report(storage);
  }

  /** For an edit that may leave in the namespace what Hadoop 2 cannot hold. A review follows. */
  static void noteNewerFeature(FSNamesystem namesystem) throws IOException {
    RepairState.needCheckpointFrom(
        namesystem.getFSImage().getStorage(), RepairState.IN_THIS_REPLAY);
  }

  /** Repairs what can be repaired without an image. The caller holds the namespace's lock. */
  static void review(FSNamesystem namesystem) throws IOException {
    FSImage image = namesystem.getFSImage();
    NNStorage storage = image.getStorage();
    boolean kept = isKept(storage);
    boolean hasLeft = kept && storage.getLayoutVersion() != LegacyLayout.VERSION;
    if (hasLeft || RepairState.checkpointNeededFrom(storage) == RepairState.IN_THIS_REPLAY) {
      RepairState.needCheckpointFrom(
          storage, Math.max(image.getLastAppliedTxId(), storage.getMostRecentCheckpointTxId() + 1));
    }
    if (kept) {
      inspectNewestImage(storage);
      if (RepairState.needsCheckpoint(storage) || RepairState.obstacleIn(storage) != null) {
        MarkerFiles.set(storage, MarkerFiles.REPAIR, true);
        String obstacle = Hadoop3Data.firstIn(namesystem, RepairState.confOf(storage));
        RepairState.setObstacle(storage, obstacle);
        if (obstacle == null) {
          FSImage.LOG.warn(
              "Crossfade returns this storage to Hadoop 2's formats, after a NameNode without the"
                  + " agent has written to it");
          LegacyStorage.resetLayoutVersion(storage);
        } else {
          FSImage.LOG.warn("Crossfade cannot return to Hadoop 2's formats: {}", whyNot(storage));
        }
      }
    }
    report(storage);
  }

  /** After this NameNode has saved an image, or received one. */
  static void afterCheckpoint(NNStorage storage) throws IOException {
    if (storage.getLayoutVersion() == LegacyLayout.VERSION) {
      inspectNewestImage(storage);
    }
    report(storage);
  }

  private static void inspectNewestImage(NNStorage storage) throws IOException {
    long newest = storage.getMostRecentCheckpointTxId();
    File image =
        storage.getFsImage(newest, EnumSet.of(NameNodeFile.IMAGE, NameNodeFile.IMAGE_ROLLBACK));
    if (image != null
        && !RepairState.needsCheckpoint(storage)
        && Hadoop3Data.isImage(image, RepairState.confOf(storage))) {
      RepairState.needCheckpointFrom(storage, newest + 1);
    }
  }

  private static boolean isKept(NNStorage storage) throws IOException {
    return Formats.areOld(RepairState.confOf(storage))
        && (storage.getLayoutVersion() == LegacyLayout.VERSION
            || MarkerFiles.has(storage, MarkerFiles.KEPT));
  }

  static void report(NNStorage storage) throws IOException {
    Configuration conf = RepairState.confOf(storage);
    String reason = whyNot(storage);
    if (reason.isEmpty()) {
      MarkerFiles.set(storage, MarkerFiles.REPAIR, false);
    }
    String line = OldRelease.is27(conf) ? StorageMarker.V2_7 : StorageMarker.V2_10;
    StorageReports.ofWhole(isKept(storage) ? line : StorageMarker.NONE, reason);
  }

  private static String whyNot(NNStorage storage) throws IOException {
    String obstacle = RepairState.obstacleIn(storage);
    if (obstacle != null) {
      return "Hadoop 2's formats cannot hold "
          + obstacle
          + ". Remove that, also from snapshots, and restart the NameNode.";
    }
    if (storage.getLayoutVersion() != LegacyLayout.VERSION) {
      return isKept(storage)
          ? "A NameNode that lacks the agent, or was committed, has written Hadoop 3's layout. Give"
              + " every NameNode the agent, and restart the active one."
          : StorageMarker.whyNotKept(RepairState.confOf(storage));
    }
    return RepairState.needsCheckpoint(storage)
        ? "A NameNode without the agent has written an image or edits that Hadoop 2 cannot read."
            + " The next checkpoint repairs that: wait for the standby's, or run `hdfs dfsadmin"
            + " -saveNamespace` in safe mode."
        : StorageReports.CAN_GO_BACK;
  }
}
