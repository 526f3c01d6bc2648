package dev.crossfade.patch.formats.namenode;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockInfo;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;
import org.apache.hadoop.hdfs.server.namenode.QuotaCounts;
import org.apache.hadoop.hdfs.server.namenode.snapshot.FileDiff;
import org.apache.hadoop.hdfs.server.namenode.snapshot.FileDiffList;
import org.jspecify.annotations.Nullable;

/**
 * When a file in a snapshot is renamed, Hadoop 3 lists its blocks in the snapshot, and Hadoop 2
 * does not. So a Hadoop 2 that replays a later truncation drops the snapshot's blocks. And if 2.7
 * loads that list from an image, an append leaves it pointing at a block that no DataNode has.
 *
 * <p>Now the list is made only at the truncation, which is refused until the commit. The listed
 * blocks also stay if the file has left the snapshot's directory, where stock Hadoop 3 deletes
 * them.
 */
final class SnapshotBlocksPatch extends Patch {
  private static final String RENAME = NameNodeChanges.PACKAGE + "FSDirRenameOp$RenameOperation";
  private static final String SINCE_3_5 = "srcSubTreeCount";

  SnapshotBlocksPatch() {
    super(
        Declaration.format("snapshot-blocks"),
        rename("<init>(FSDirectory,INodesInPath,INodesInPath)").unless(RENAME, SINCE_3_5),
        rename("<init>(FSDirectory,INodesInPath,INodesInPath,Pair)").when(RENAME, SINCE_3_5),
        NameNodeChanges.storage(
            "FSDirTruncateOp",
            "unprotectedTruncate(FSNamesystem,INodesInPath,long,BlocksMapUpdateInfo,long,QuotaCounts)",
            Truncate.class),
        NameNodeChanges.storage("INodeFile", "getSnapshotBlocksToRetain(int)", Retain.class));
  }

  private static Change rename(String constructor) {
    return NameNodeChanges.storage("FSDirRenameOp$RenameOperation", constructor, Rename.class)
        .assuming(NameNodeChanges.PACKAGE + "FSDirectory", "getFSNamesystem")
        .assuming(NameNodeChanges.PACKAGE + "snapshot.FileDiff", "blocks");
  }

  static final class Rename {
    @Advice.OnMethodEnter
    static BlockInfo @Nullable [] enter(@Advice.Argument(1) INodesInPath from) {
      FileDiff copy = Copies.newestOf(from.getLastINode());
      return copy == null ? null : copy.getBlocks();
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(1) INodesInPath from,
        @Advice.Enter BlockInfo @Nullable [] listedBefore)
        throws IOException {
      FileDiff copy = Copies.newestOf(from.getLastINode());
      if (copy != null
          && copy.getBlocks() != listedBefore
          && LegacyLayout.isWrittenBy(LegacyLayout.namesystemOf(tree))) {
        PrivateMembers.write(FileDiff.class, copy, "blocks", null);
      }
    }
  }

  static final class Truncate {
    /** Only a request counts quota. A replayed edit must never be refused. */
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) FSNamesystem namesystem,
        @Advice.Argument(1) INodesInPath path,
        @Advice.Argument(2) long length,
        @Advice.Argument(5) @Nullable QuotaCounts quota)
        throws IOException {
      INodeFile file = path.getLastINode().asFile();
      FileDiff copy = Copies.newestOf(file);
      if (copy == null
          || length >= copy.getFileSize()
          || !isRenamedSince(path.getLatestSnapshotId(), file)) {
        return;
      }
      if (quota != null && LegacyLayout.isWrittenBy(namesystem)) {
        throw LegacyLayout.refusal(
            "Truncating bytes that a snapshot holds under the file's former name");
      }
      copy.setBlocks(file.getBlocks());
    }

    /** Then Hadoop's own truncation saves nothing for the snapshot. */
    static boolean isRenamedSince(int snapshot, INodeFile file) {
      return file.getParentReference() != null
          && (!file.isInLatestSnapshot(snapshot) || file.shouldRecordInSrcSnapshot(snapshot));
    }
  }

  static final class Retain {
    /** Hadoop goes by the newest snapshot of the file's present path, which may have none. */
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This INodeFile file, @Advice.Argument(value = 0, readOnly = false) int snapshot) {
      FileDiff copy = Copies.newestOf(file);
      if (copy != null) {
        snapshot = copy.getSnapshotId();
      }
    }
  }

  static final class Copies {
    /** What the newest snapshot that differs from the file knows of it. */
    static @Nullable FileDiff newestOf(INode inode) {
      FileDiffList copies = inode.isFile() ? inode.asFile().getDiffs() : null;
      return copies == null ? null : copies.getLast();
    }
  }
}
