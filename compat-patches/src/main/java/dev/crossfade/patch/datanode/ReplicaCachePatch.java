package dev.crossfade.patch.datanode;

import dev.crossfade.agent.Patch;

/** To write. */
public final class ReplicaCachePatch extends Patch {
  public ReplicaCachePatch() {
    super("replica-cache");
  }
}
