package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.PACKAGE;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.request;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory.DirOp;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.FSPermissionChecker;

/**
 * Some calls log a path below {@code /.reserved} as the client spelt it, and a replay does not
 * resolve such a path. Now they resolve it first, with the permission checks that it needs.
 */
final class ReservedPathsPatch extends Patch {
  private static final String SNAPSHOTS = "FSDirectory,FSPermissionChecker,SnapshotManager,String";

  ReservedPathsPatch() {
    super(
        Declaration.format("reserved-paths"),
        request(
            "FSDirAttrOp",
            "setQuota(FSDirectory,FSPermissionChecker,String,long,long,StorageType,boolean)",
            Quota.class),
        snapshot("createSnapshot(" + SNAPSHOTS + ",String,boolean)"),
        snapshot("renameSnapshot(" + SNAPSHOTS + ",String,String,boolean)"),
        snapshot("deleteSnapshot(" + SNAPSHOTS + ",String,boolean)"),
        request(
                "FSDirSatisfyStoragePolicyOp",
                "satisfyStoragePolicy(FSDirectory,BlockManager,String,boolean)",
                Satisfy.class)
            .assuming(PACKAGE + "FSDirectory", "getPermissionChecker"),
        request(
            NameNodeChanges.NAMESYSTEM,
            "reencryptEncryptionZoneInt(FSPermissionChecker,String,ReencryptAction,boolean)",
            Reencrypt.class));
  }

  private static Change snapshot(String method) {
    return request("FSDirSnapshotOp", method, Snapshots.class);
  }

  static final class Quota {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(1) FSPermissionChecker caller,
        @Advice.Argument(value = 2, readOnly = false) String path)
        throws IOException {
      path = Paths.resolve(path, tree, caller);
    }
  }

  static final class Snapshots {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(1) FSPermissionChecker caller,
        @Advice.Argument(value = 3, readOnly = false) String path)
        throws IOException {
      path = Paths.resolve(path, tree, caller);
    }
  }

  static final class Satisfy {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(value = 2, readOnly = false) String path)
        throws IOException {
      Object caller = PrivateMembers.get(FSDirectory.class, tree, "getPermissionChecker");
      path = Paths.resolve(path, tree, (FSPermissionChecker) caller);
    }
  }

  /** Unlike the others, it does not hold the lock yet. */
  static final class Reencrypt {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This FSNamesystem namesystem,
        @Advice.Argument(0) FSPermissionChecker caller,
        @Advice.Argument(value = 1, readOnly = false) String path)
        throws IOException {
      namesystem.readLock();
      try {
        path = Paths.resolve(path, namesystem.getFSDirectory(), caller);
      } finally {
        namesystem.readUnlock();
      }
    }
  }

  static final class Paths {
    static String resolve(String path, FSDirectory tree, FSPermissionChecker caller)
        throws IOException {
      return FSDirectory.isReservedName(path)
          ? tree.resolvePath(caller, path, DirOp.WRITE).getPath()
          : path;
    }
  }
}
