package dev.crossfade.patch.formats.namenode;

import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.util.UUID;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.fs.permission.PermissionStatus;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSEditLog;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;

/**
 * A directory that exists only in the edit log. It is in no snapshot, so 2.7 replays rightly in it
 * what it gets wrong in the parent.
 *
 * <p>Hold the log's monitor from its creation to its deletion. Then no sync comes between those
 * edits, unless they fill the log's buffer.
 */
final class StagingDirectory {
  private StagingDirectory() {}

  /** Makes one to stand beside a path, or throws if a standby would have no room for it. */
  static INodeDirectory beside(INodesInPath path, FSDirectory tree) throws IOException {
    PrivateMembers.call(
        FSDirectory.class,
        tree,
        "verifyMaxDirItems",
        path.getINode(-2).asDirectory(),
        path.getParentPath());
    long id = (Long) PrivateMembers.get(FSDirectory.class, tree, "allocateNewInodeId");
    INode owner = path.getLastINode();
    PermissionStatus permission =
        new PermissionStatus(
            owner.getUserName(), owner.getGroupName(), new FsPermission((short) 0700));
    return new INodeDirectory(id, null, permission, 0);
  }

  /** Returns its path, which no user could foresee and take first. */
  static String logCreation(INodeDirectory directory, String sibling, FSEditLog log) {
    String path = sibling.replaceFirst("[^/]+/*$", ".crossfade-" + UUID.randomUUID());
    log.logMkDir(path, directory);
    return path;
  }

  /** Returns the sibling's new path. */
  static String logMoveInto(String directory, String sibling, long time, FSEditLog log)
      throws IOException {
    String moved = directory + "/" + sibling.replaceFirst("(?s).*/(?=[^/])", "");
    PrivateMembers.call(FSEditLog.class, log, "logRename", sibling, moved, time, false);
    return moved;
  }

  static void logDeletion(String directory, long time, FSEditLog log) throws IOException {
    PrivateMembers.call(FSEditLog.class, log, "logDelete", directory, time, false);
  }
}
