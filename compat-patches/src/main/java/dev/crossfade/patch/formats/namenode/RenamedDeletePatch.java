package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.PACKAGE;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.EncryptionZoneManager;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSEditLog;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;
import org.jspecify.annotations.Nullable;

/**
 * When 2.7 deletes what a snapshot holds under a former name, it frees nothing that was added since
 * the rename. Hadoop 3 does, so a 2.7 that replays the deletion misses those blocks.
 *
 * <p>2.7 does free them when it deletes an ancestor. So the log now moves the path into a {@link
 * StagingDirectory}, and deletes that. Hadoop's own edit follows, and finds nothing left to delete.
 */
final class RenamedDeletePatch extends Patch {
  RenamedDeletePatch() {
    super(
        Declaration.format("renamed-delete"),
        NameNodeChanges.staged(
                "FSDirDeleteOp",
                "delete(FSDirectory,INodesInPath,BlocksMapUpdateInfo,List,List,long)",
                Delete.class)
            .assuming(PACKAGE + NameNodeChanges.ZONES, "checkMoveValidity"));
  }

  /** A request to delete or to overwrite comes here, and a replay does not. */
  static final class Delete {
    @Advice.OnMethodEnter
    static @Nullable INodeDirectory enter(
        @Advice.Argument(0) FSDirectory tree, @Advice.Argument(1) INodesInPath path)
        throws IOException {
      return stagingFor(path, tree);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(1) INodesInPath path,
        @Advice.Argument(5) long time,
        @Advice.Enter @Nullable INodeDirectory staging,
        @Advice.Return long removed)
        throws IOException {
      if (staging != null && removed >= 0) {
        log(staging, path.getPath(), time, LegacyLayout.namesystemOf(tree).getEditLog());
      }
    }

    static @Nullable INodeDirectory stagingFor(INodesInPath path, FSDirectory tree)
        throws IOException {
      INode toDelete = path.getLastINode();
      if (toDelete == null
          || !toDelete.isReference()
          || toDelete.isInLatestSnapshot(path.getLatestSnapshotId())
          || !LegacyLayout.isWrittenFor27By(LegacyLayout.namesystemOf(tree))) {
        return null;
      }
      try {
        INodesInPath sibling = INodesInPath.replace(path, path.length() - 1, null);
        PrivateMembers.call(
            EncryptionZoneManager.class, tree.ezManager, "checkMoveValidity", path, sibling);
        return StagingDirectory.beside(path, tree);
      } catch (IOException aReplayWouldRefuseTheMove) {
        // Blocks that 2.7 counts in vain are no reason to refuse a deletion.
        return null;
      }
    }

    static void log(INodeDirectory staging, String path, long time, FSEditLog log)
        throws IOException {
      synchronized (log) {
        String directory = StagingDirectory.logCreation(staging, path, log);
        StagingDirectory.logMoveInto(directory, path, time, log);
        StagingDirectory.logDeletion(directory, time, log);
      }
    }
  }
}
