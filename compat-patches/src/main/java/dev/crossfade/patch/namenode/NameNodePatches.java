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
              new ConcatPatch(),
              new CreatedListPatch(),
              new DiffOrderPatch(),
              new DirectoryMovesPatch(),
              new EditsPatch(),
              new FsimagePatch(),
              new NameNodeLayoutPatch(),
              new NameNodeRepairPatch(),
              new NewEnumsPatch(),
              new OverwritePatch(),
              new RenamedDeletePatch(),
              new ReservedPathsPatch(),
              new SnapshotBlocksPatch(),
              new SnapshotDeletePatch()));

  private NameNodePatches() {}
}
