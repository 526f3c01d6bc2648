package dev.crossfade.patch.security;

import dev.crossfade.agent.Patch;

/** To write. */
public final class SaslQopPatch extends Patch {
  public SaslQopPatch() {
    super("sasl-qop");
  }
}
