package dev.crossfade.patch.security;

import dev.crossfade.agent.Patch;

/** To write. */
public final class BlockTokenPatch extends Patch {
  public BlockTokenPatch() {
    super("block-token");
  }
}
