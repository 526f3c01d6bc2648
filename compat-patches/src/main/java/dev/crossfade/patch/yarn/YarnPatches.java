package dev.crossfade.patch.yarn;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class YarnPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new JobWebServerPatch(),
              new NmStatePatch(),
              new NodeListPatch(),
              new RmStatePatch()));

  private YarnPatches() {}
}
