package dev.crossfade.patch.namenode;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class NameNodePatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new EditsPatch(),
              new FsimagePatch(),
              new NameNodeLayoutPatch(),
              new NameNodeRepairPatch(),
              new NewEnumsPatch(),
              new SnapshotBlocksPatch(),
              new SnapshotDeletePatch()));

  private NameNodePatches() {}
}
