package dev.crossfade.patch.storage;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class StoragePatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(new StorageMarkerPatch(), new StorageStatusPatch()));

  private StoragePatches() {}
}
