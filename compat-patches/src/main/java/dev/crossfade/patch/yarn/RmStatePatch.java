package dev.crossfade.patch.yarn;

import dev.crossfade.agent.Patch;

/** To write. */
public final class RmStatePatch extends Patch {
  public RmStatePatch() {
    super("rm-state");
  }
}
