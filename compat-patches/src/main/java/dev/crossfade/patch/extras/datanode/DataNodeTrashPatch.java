package dev.crossfade.patch.extras.datanode;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.Names;
import java.util.concurrent.atomic.AtomicLong;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.jspecify.annotations.Nullable;

/**
 * Until a rolling upgrade is finalized, a DataNode keeps each deleted block for a rollback, which
 * can fill its disks. This deletes the blocks that pass {@code crossfade.datanode.trash-limit}.
 */
final class DataNodeTrashPatch extends Patch {
  DataNodeTrashPatch() {
    super(
        Declaration.extra("datanode-trash"),
        new Change(
                "hdfs.server.datanode.DataNode",
                "makeInstance(Collection,Configuration,SecureResources)",
                Configure.class)
            .in(ProcessType.DATA_NODE),
        new Change(
                "hdfs.server.datanode.fsdataset.impl.FsDatasetAsyncDiskService$ReplicaFileDeleteTask",
                "moveFiles()",
                Cap.class)
            .in(ProcessType.DATA_NODE));
  }

  static final class Configure {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(1) Configuration conf) {
      TrashLimit.configure(conf.getTrimmed(Names.TRASH_LIMIT, ""));
    }
  }

  /** On the disk's own threads, so no heartbeat or reader waits for it. */
  static final class Cap {
    @Advice.OnMethodEnter
    static @Nullable AtomicLong enter(@Advice.FieldValue("trashDirectory") String directory) {
      return TrashLimit.usageOf(directory);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.Enter @Nullable AtomicLong usage,
        @Advice.FieldValue("trashDirectory") String directory,
        @Advice.FieldValue("block") ExtendedBlock block,
        @Advice.Return(readOnly = false) boolean done) {
      if (usage != null && done) {
        done = TrashLimit.keepOrDelete(block, directory, usage);
      }
    }
  }
}
