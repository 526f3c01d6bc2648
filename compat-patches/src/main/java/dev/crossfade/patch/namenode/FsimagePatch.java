package dev.crossfade.patch.namenode;

import dev.crossfade.agent.Patch;

/** To write. */
public final class FsimagePatch extends Patch {
  public FsimagePatch() {
    super("fsimage");
  }
}
