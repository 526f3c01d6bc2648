package dev.crossfade.patch.formats.datanode;

import static dev.crossfade.patch.common.DataNodeChanges.change;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import java.io.File;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.FileUtil;

/**
 * A DataNode that is shut down for an upgrade lists its blocks in a file, and trusts that list for
 * five minutes. 2.7 neither reads nor deletes the file, so a quick downgrade and upgrade hides the
 * blocks that 2.7 wrote. Now a DataNode keeps no list that the old release would overlook.
 */
final class ReplicaCachePatch extends Patch {
  private static final String SLICE = "fsdataset.impl.BlockPoolSlice";

  ReplicaCachePatch() {
    super(
        Declaration.format("replica-cache").dependsOn("datanode-layout"),
        change(SLICE, "saveReplicas(BlockListAsLongs)", Bypass.class),
        change(SLICE, "readReplicasFromCache(ReplicaMap,RamDiskReplicaTracker)", Bypass.class));
  }

  static final class Bypass {
    private static final String FILE = "replicas";

    /** 2.10 has the same list, but only in its usual place. */
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("currentDir") File usual,
        @Advice.FieldValue("replicaCacheDir") File configured) {
      boolean overlooked =
          DataNodeLayoutTarget.is27()
              || (DataNodeLayoutTarget.is210() && !configured.equals(usual));
      if (overlooked) {
        // From here on it is stale, for whichever release finds it next.
        FileUtil.fullyDelete(new File(usual, FILE));
        FileUtil.fullyDelete(new File(configured, FILE));
      }
      return overlooked;
    }
  }
}
