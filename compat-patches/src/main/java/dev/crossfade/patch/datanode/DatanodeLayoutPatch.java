package dev.crossfade.patch.datanode;

import dev.crossfade.agent.Patch;

/** To write. */
public final class DatanodeLayoutPatch extends Patch {
  public DatanodeLayoutPatch() {
    super("datanode-layout");
  }
}
