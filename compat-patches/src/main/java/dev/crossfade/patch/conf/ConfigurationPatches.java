package dev.crossfade.patch.conf;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class ConfigurationPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(Arrays.asList(new TimeUnitsPatch()));

  private ConfigurationPatches() {}
}
