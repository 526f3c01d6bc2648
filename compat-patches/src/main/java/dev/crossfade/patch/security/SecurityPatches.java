package dev.crossfade.patch.security;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class SecurityPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(new BlockTokenPatch(), new GroupCheckPatch(), new SaslQopPatch()));

  private SecurityPatches() {}
}
