package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.NAMESYSTEM;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.request;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.storage;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.patch.common.VersionFiles;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.EnumSet;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.common.Storage.StorageDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSEditLogOp;
import org.apache.hadoop.hdfs.server.namenode.FSEditLogOpCodes;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.apache.hadoop.hdfs.server.namenode.NNStorage.NameNodeFile;

/**
 * A NameNode without the agent writes images and edits that Hadoop 2 cannot read, and with {@code
 * -rollingUpgrade started} it converts finalized storage. Now the next start with the agent
 * {@linkplain NameNodeRepair repairs} that, and a NameNode takes no such image from another.
 */
final class NameNodeRepairPatch extends Patch {
  private static final String IMAGE = "FSImage";
  private static final String SECONDARY = "SecondaryNameNode";

  NameNodeRepairPatch() {
    super(
        Declaration.format("namenode-repair").dependsOn("namenode-layout"),
        request(IMAGE, "loadFSImage(FSNamesystem,StartupOption,MetaRecoveryContext)", Load.class)
            .assuming(NameNodeChanges.PACKAGE + "NNStorage", "conf"),
        request(NAMESYSTEM, "loadFSImage(StartupOption)", SaveAtStart.class),
        request("ha.EditLogTailer", "catchupDuringFailover()", BecomeActive.class),
        request("FSEditLogLoader", NameNodeLayoutPatch.APPLY_EDIT, Edit.class)
            .assuming(NameNodeChanges.PACKAGE + NAMESYSTEM, "isImageLoaded"),
        request(
            IMAGE,
            "loadEdits(Iterable,FSNamesystem,long,StartupOption,MetaRecoveryContext)",
            EndOfReplay.class),
        request("ha.StandbyCheckpointer", "countUncheckpointedTxns()", SaveAsStandby.class),
        request("NNStorage", "getMostRecentCheckpointTime()", AcceptEarly.class),
        request(IMAGE, "saveNamespace(FSNamesystem,NameNodeFile,Canceler)", Saved.class),
        request(IMAGE, "updateStorageVersion()", Saved.class),
        request(
            IMAGE, "saveDigestAndRenameCheckpointImage(NameNodeFile,long,MD5Hash)", Receive.class),
        storage(SECONDARY, "initialize(Configuration,CommandLineOpts)", Secondary.class),
        storage(SECONDARY, "doCheckpoint()", Secondary.class));
  }

  /** {@code -importCheckpoint} loads another image into the namespace, which is left alone. */
  static final class Load {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This FSImage image,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.Argument(0) FSNamesystem namesystem)
        throws IOException {
      if (image == namesystem.getFSImage()) {
        NameNodeRepair.mark(image.getStorage(), conf);
      }
    }

    @Advice.OnMethodExit
    static void exit(@Advice.This FSImage image, @Advice.Argument(0) FSNamesystem namesystem)
        throws IOException {
      if (image == namesystem.getFSImage()) {
        NameNodeRepair.review(namesystem);
      }
    }
  }

  /** Once a segment is open, the image gets a new transaction id, and so replaces no other. */
  static final class SaveAtStart {
    @Advice.OnMethodEnter
    static void enter() {
      StorageReports.ofWhole(StorageMarker.NONE, StorageReports.NOT_OPEN);
    }

    @Advice.OnMethodExit
    static void exit(@Advice.This FSNamesystem namesystem) throws IOException {
      FSImage image = namesystem.getFSImage();
      if (!namesystem.isHaEnabled() && RepairState.awaitsCheckpoint(image.getStorage())) {
        image.saveNamespace(namesystem);
      }
    }
  }

  /** Just before it opens its first segment, in the layout that the storage then has. */
  static final class BecomeActive {
    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("namesystem") FSNamesystem namesystem) throws IOException {
      if (namesystem.getFSImage().getLayoutVersion() != LegacyLayout.VERSION) {
        NameNodeRepair.review(namesystem);
      }
    }
  }

  static final class Edit {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("fsNamesys") FSNamesystem namesystem,
        @Advice.Argument(0) FSEditLogOp edit,
        @Advice.Argument(3) int layout)
        throws IOException {
      if (layout != LegacyLayout.VERSION) {
        return;
      }
      if (Hadoop3Data.addsFeature(edit, namesystem)) {
        NameNodeRepair.noteNewerFeature(namesystem);
      } else if (Hadoop3Data.isFixedByCheckpoint(edit, namesystem)) {
        NameNodeRepair.noteNewerEdit(namesystem, edit.getTransactionId());
      } else if (edit.opCode == FSEditLogOpCodes.OP_START_LOG_SEGMENT
          && namesystem.getFSImage().getLayoutVersion() != LegacyLayout.VERSION
          && EndOfReplay.isTailing(namesystem)) {
        // The active NameNode has returned to the old layout, and its standby follows.
        NameNodeRepair.review(namesystem);
      }
    }
  }

  static final class EndOfReplay {
    @Advice.OnMethodExit
    static void exit(@Advice.This FSImage image, @Advice.Argument(1) FSNamesystem namesystem)
        throws IOException {
      if (image.getLayoutVersion() == LegacyLayout.VERSION
          && RepairState.checkpointNeededFrom(image.getStorage()) == RepairState.IN_THIS_REPLAY
          && isTailing(namesystem)) {
        NameNodeRepair.review(namesystem);
      }
    }

    static boolean isTailing(FSNamesystem namesystem) throws IOException {
      return (Boolean) PrivateMembers.get(FSNamesystem.class, namesystem, "isImageLoaded");
    }
  }

  /** A standby saves in the background, and sends the image to the other NameNodes. */
  static final class SaveAsStandby {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("namesystem") FSNamesystem namesystem,
        @Advice.Return(readOnly = false) long transactions)
        throws IOException {
      FSImage image = namesystem.getFSImage();
      if (RepairState.awaitsCheckpoint(image.getStorage())
          && image.getLastAppliedTxId() >= RepairState.checkpointNeededFrom(image.getStorage())) {
        transactions = Long.MAX_VALUE;
      }
    }
  }

  /** The active NameNode would refuse that image as too early. */
  static final class AcceptEarly {
    @Advice.OnMethodExit
    static void exit(@Advice.This NNStorage storage, @Advice.Return(readOnly = false) long time)
        throws IOException {
      if (RepairState.awaitsCheckpoint(storage)) {
        time = 0;
      }
    }
  }

  /** Also when the commit gives the VERSION files Hadoop 3's layout. */
  static final class Saved {
    @Advice.OnMethodExit
    static void exit(@Advice.This FSImage image) throws IOException {
      NameNodeRepair.afterCheckpoint(image.getStorage());
    }
  }

  static final class Receive {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This FSImage image,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.Argument(1) long transaction)
        throws IOException {
      NNStorage storage = image.getStorage();
      // A new standby has no image yet. It takes what its partner has, and repairs that.
      if (storage.getLayoutVersion() == LegacyLayout.VERSION
          && storage.getMostRecentCheckpointTxId() >= 0
          && Formats.areOld(conf)) {
        refuseIfNewer(storage, transaction, conf);
      }
    }

    static void refuseIfNewer(NNStorage storage, long transaction, Configuration conf)
        throws IOException {
      EnumSet<NameNodeFile> received = EnumSet.of(NameNodeFile.IMAGE_NEW);
      File copy = storage.getFsImage(transaction, received);
      if (copy == null || !Hadoop3Data.isImage(copy, conf)) {
        return;
      }
      for (; copy != null; copy = storage.getFsImage(transaction, received)) {
        Files.delete(copy.toPath());
      }
      throw new IOException(
          "Crossfade refuses this checkpoint, as Hadoop 2 could not load it. Restart the standby or"
              + " SecondaryNameNode that made it with the agent.");
    }

    @Advice.OnMethodExit
    static void exit(@Advice.This FSImage image) throws IOException {
      NameNodeRepair.afterCheckpoint(image.getStorage());
    }
  }

  /** It holds only copies, and Hadoop 2 asks no more of them than their VERSION files. */
  static final class Secondary {
    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("checkpointImage") FSImage image) {
      String reason = StorageReports.CAN_GO_BACK;
      for (StorageDirectory directory : image.getStorage().dirIterable(null)) {
        if (VersionFiles.layoutIn(directory.getCurrentDir()) < LegacyLayout.VERSION) {
          reason =
              "The last checkpoint is in Hadoop 3's layout. The next checkpoint"
                  + " repairs that, if the NameNode itself can be downgraded.";
        }
      }
      StorageReports.ofWhole(StorageMarker.NONE, reason);
    }
  }
}
