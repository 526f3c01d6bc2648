package dev.crossfade.patch.extras.namenode;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.ArrayList;
import java.util.Collection;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.namenode.INode.BlocksMapUpdateInfo.UpdatedReplicationInfo;

/**
 * When a file loses a copy in a snapshot, Hadoop queues a new replication for its blocks: 0, if
 * that was the last copy of a deleted file. If the same request deletes those blocks, the search
 * for their excess replicas throws a NullPointerException. By then the namespace has changed, and
 * the edit is never logged.
 *
 * <p>Now deleted blocks are left out. So is a replication of 0, which would erase every replica of
 * a block that the NameNode keeps.
 */
final class SnapshotDeletePatch extends Patch {
  private static final String TREE = "hdfs.server.namenode.FSDirectory";

  SnapshotDeletePatch() {
    super(
        Declaration.extra("snapshot-delete").since(ReleaseLine.V2_10),
        new Change(TREE, "updateReplicationFactor(Collection)", Update.class)
            .in(ProcessType.NAME_NODE)
            .when(TREE, "updateReplicationFactor"));
  }

  static final class Update {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(value = 0, readOnly = false) Collection<UpdatedReplicationInfo> updates) {
      if (!updates.isEmpty()) {
        updates = ofLiveBlocks(updates);
      }
    }

    static Collection<UpdatedReplicationInfo> ofLiveBlocks(Collection<UpdatedReplicationInfo> all) {
      Collection<UpdatedReplicationInfo> live = new ArrayList<>();
      for (UpdatedReplicationInfo update : all) {
        if (update.targetReplication() > 0 && !update.block().isDeleted()) {
          live.add(update);
        }
      }
      return live;
    }
  }
}
