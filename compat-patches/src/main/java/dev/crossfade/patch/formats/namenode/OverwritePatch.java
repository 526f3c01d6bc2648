package dev.crossfade.patch.formats.namenode;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory.DirOp;
import org.apache.hadoop.hdfs.server.namenode.FSEditLog;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;
import org.jspecify.annotations.Nullable;

/**
 * Two overwrites whose edits do not tell a replay enough. Now each logs the old file's deletion.
 */
final class OverwritePatch extends Patch {
  OverwritePatch() {
    super(
        Declaration.format("overwrite"),
        NameNodeChanges.request(
                "FSDirWriteFileOp",
                "startFile(FSNamesystem,INodesInPath,PermissionStatus,String,String,EnumSet,boolean,"
                    + "short,long,FileEncryptionInfo,BlocksMapUpdateInfo,boolean,String,String,"
                    + "boolean)",
                Create.class)
            .assuming(NameNodeChanges.PACKAGE + "FSEditLog", "logDelete"),
        NameNodeChanges.replayed(
            "FSDirRenameOp",
            "unprotectedRenameTo(FSDirectory,INodesInPath,INodesInPath,long,BlocksMapUpdateInfo,"
                + "Rename[])",
            Rename.class));
  }

  /** 2.7 keeps leases by path, and drops those of a deleted path but not of an overwritten one. */
  static final class Rename {
    @Advice.OnMethodEnter
    static boolean enter(@Advice.Argument(2) INodesInPath to) {
      INode old = to.getLastINode();
      return old != null && old.isFile() && old.asFile().isUnderConstruction();
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(2) INodesInPath to,
        @Advice.Argument(3) long time,
        @Advice.Enter boolean wasOpen)
        throws IOException {
      if (wasOpen
          && LegacyLayout.isWrittenFor27By(LegacyLayout.namesystemOf(tree))
          && LegacyLayout.isBeingLoggedBy(tree)) {
        FSEditLog log = LegacyLayout.namesystemOf(tree).getEditLog();
        PrivateMembers.call(FSEditLog.class, log, "logDelete", to.getPath(), time, false);
      }
    }
  }

  /** It deletes the old file and its blocks, and only then finds that a quota is in the way. */
  static final class Create {
    @Advice.OnMethodEnter
    static INodesInPath enter(@Advice.Argument(1) INodesInPath path) {
      return path;
    }

    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(
        @Advice.Argument(0) FSNamesystem namesystem,
        @Advice.Enter INodesInPath before,
        @Advice.Thrown @Nullable Throwable failure)
        throws IOException {
      if (failure != null && before.getLastINode() != null) {
        logIfDeleted(before.getPath(), namesystem);
      }
    }

    static void logIfDeleted(String path, FSNamesystem namesystem) throws IOException {
      INodesInPath now = namesystem.getFSDirectory().getINodesInPath(path, DirOp.READ_LINK);
      if (now.getLastINode() == null) {
        long time = now.getINode(-2).getModificationTime();
        PrivateMembers.call(
            FSEditLog.class, namesystem.getEditLog(), "logDelete", path, time, false);
      }
    }
  }
}
