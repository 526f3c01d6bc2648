package dev.crossfade.hive;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this module. The agent finds this list by its name. */
public final class HivePatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new HiveDefaultsPatch(),
              new HiveLibrariesPatch(),
              new HiveQueuePatch(),
              new HiveShimsPatch(),
              new HiveVersionPatch()));

  private HivePatches() {}
}
