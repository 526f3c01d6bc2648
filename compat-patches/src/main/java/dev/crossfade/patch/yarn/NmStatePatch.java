package dev.crossfade.patch.yarn;

import dev.crossfade.agent.Patch;

/** To write. */
public final class NmStatePatch extends Patch {
  public NmStatePatch() {
    super("nm-state");
  }
}
