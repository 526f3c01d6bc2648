package dev.crossfade.patch.logs;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class LogPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(new LogAliasPatch(), new LogLayoutPatch(), new LogRetentionPatch()));

  private LogPatches() {}
}
