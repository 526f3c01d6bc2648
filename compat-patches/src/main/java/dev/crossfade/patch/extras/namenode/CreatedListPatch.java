package dev.crossfade.patch.extras.namenode;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import java.util.Collections;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.snapshot.DirectoryWithSnapshotFeature;
import org.apache.hadoop.hdfs.server.namenode.snapshot.Snapshot;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * A directory lists the children that were created since each snapshot. 2.7's concat leaves its
 * sources in that list, and no release loads an image that has them.
 *
 * <p>Now concat takes them out, also in a replay. From an image that a stock 2.7 saved, they are
 * dropped. That loses nothing: such an entry only says that the snapshot lacks a file.
 */
final class CreatedListPatch extends Patch {
  private static final String PACKAGE = "hdfs.server.namenode.";
  private static final String LOADER = PACKAGE + "snapshot.FSImageFormatPBSnapshot$Loader";
  private static final String OWNERS = "org/apache/hadoop/hdfs/server/namenode/";

  CreatedListPatch() {
    super(
        Declaration.extra("created-list"),
        Reroute.of(
                PACKAGE + "FSDirConcatOp",
                OWNERS + "INodeDirectory.removeChild(L" + OWNERS + "INode;)Z",
                Concat.class)
            .in(ProcessType.NAME_NODE, ProcessType.OTHER_DAEMON),
        Reroute.of(LOADER, OWNERS + "snapshot/SnapshotFSImageFormat.loadCreated(", Load.class)
            .in(ProcessType.NAME_NODE, ProcessType.OTHER_DAEMON),
        new Change(LOADER, "loadCreatedList(InputStream,INodeDirectory,int)", Load.class)
            .in(ProcessType.NAME_NODE, ProcessType.OTHER_DAEMON));
  }

  static final class Concat {
    static boolean removeChild(INodeDirectory parent, INode source) {
      // The child is a reference if the source was ever renamed in a snapshot.
      byte[] name = source.getLocalNameBytes();
      INode child = parent.getChild(name, Snapshot.CURRENT_STATE_ID);
      DirectoryWithSnapshotFeature diffs = parent.getDirectoryWithSnapshotFeature();
      return (diffs == null || child.equals(parent.getChild(name, diffs.getLastSnapshotId())))
          ? parent.removeChild(child)
          : diffs.removeChild(parent, child, diffs.getLastSnapshotId());
    }
  }

  static final class Load {
    @Advice.OnMethodExit
    static void exit(@Advice.Return List<INode> created) {
      created.removeAll(Collections.singleton(null));
    }

    /** Diffs are loaded newest first, so the oldest one so far shows the state after this one. */
    static @Nullable INode loadCreated(byte[] name, INodeDirectory parent) {
      INode child = parent.getChild(name, 0);
      if (child == null) {
        LoggerFactory.getLogger(INodeDirectory.class)
            .warn(
                "Crossfade drops a child that no longer exists from what inode {} lists as created"
                    + " since a snapshot",
                parent.getId());
      }
      return child;
    }
  }
}
