package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.PACKAGE;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeReference;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;

/**
 * Two faults of a move into a directory that was itself moved since a snapshot. It changes that
 * snapshot where its replay does not, and it can make a loop that Hadoop 2's replay never leaves.
 */
final class DirectoryMovesPatch extends Patch {
  private static final String RENAME = "FSDirRenameOp";

  DirectoryMovesPatch() {
    super(
        Declaration.format("directory-moves"),
        NameNodeChanges.storage(
                RENAME, "dstForRenameTo(INodesInPath,INodesInPath)", Destination.class)
            .assuming(PACKAGE + "INodesInPath", "resolve"),
        NameNodeChanges.replayed(
                RENAME,
                "verifyFsLimitsForRename(FSDirectory,INodesInPath,INodesInPath)",
                Loop.class)
            .assuming(PACKAGE + "INodeReference$WithCount", "withNameList"));
  }

  /**
   * Hadoop adds the source's name to a path that it has resolved, and so misses the snapshots of a
   * moved directory at its end. The edit has the whole path.
   */
  static final class Destination {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) INodesInPath to) throws IOException {
      INode parent = to.length() > 1 ? to.getINode(-2) : null;
      if (parent != null && parent.isReference()) {
        to = resolveAgain(to);
      }
    }

    static INodesInPath resolveAgain(INodesInPath path) throws IOException {
      Object[] arguments = {path.getINode(0), path.getPathComponents(), path.isRaw()};
      return (INodesInPath)
          Objects.requireNonNull(
              PrivateMembers.call(INodesInPath.class, null, "resolve", arguments));
    }
  }

  /** Such a move makes a loop, which later deletions follow without end. */
  static final class Loop {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) FSDirectory tree,
        @Advice.Argument(1) INodesInPath from,
        @Advice.Argument(2) INodesInPath to)
        throws IOException {
      if (from.getLastINode().isDirectory()
          && isAboveInASnapshot(from.getLastINode(), to)
          && LegacyLayout.isBeingLoggedBy(tree)) {
        throw LegacyLayout.refusal(
            "Moving a directory below one that a snapshot has inside it, rather than copying it or"
                + " deleting that snapshot first,");
      }
    }

    /** Goes up from the path's moved directories, by their present and their former parents. */
    static boolean isAboveInASnapshot(INode directory, INodesInPath path) throws IOException {
      Deque<INode> pending = new ArrayDeque<>();
      for (int i = 0; i < path.length() - 1; i++) {
        if (path.getINode(i).isReference()) {
          pending.add(path.getINode(i).asDirectory());
        }
      }
      Set<Long> seen = new HashSet<>();
      while (!pending.isEmpty()) {
        INode next = pending.remove();
        if (seen.add(next.getId())) {
          addParentsOf(next, pending);
        }
      }
      return seen.contains(directory.getId());
    }

    static void addParentsOf(INode directory, Deque<INode> pending) throws IOException {
      addParentOf(directory, pending);
      INodeReference names = directory.getParentReference();
      if (names != null) {
        for (Object former :
            (List<?>) PrivateMembers.read(INodeReference.WithCount.class, names, "withNameList")) {
          addParentOf((INode) former, pending);
        }
      }
    }

    static void addParentOf(INode inode, Deque<INode> pending) {
      if (inode.getParent() != null) {
        pending.add(inode.getParent());
      }
    }
  }
}
