package dev.crossfade.patch.yarn;

import dev.crossfade.agent.Patch;

/** To write. */
public final class NmSupervisedPatch extends Patch {
  public NmSupervisedPatch() {
    super("nm-supervised");
  }
}
