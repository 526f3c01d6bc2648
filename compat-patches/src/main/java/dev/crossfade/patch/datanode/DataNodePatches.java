package dev.crossfade.patch.datanode;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class DataNodePatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new BlockReportPatch(),
              new DatanodeLayoutPatch(),
              new DatanodeTrashPatch(),
              new FailedDiskPatch(),
              new ReplicaCachePatch()));

  private DataNodePatches() {}
}
