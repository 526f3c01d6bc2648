package dev.crossfade.patch.restart;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class RestartPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new NmQueuedPatch(),
              new NmReacquirePatch(),
              new NmResyncPatch(),
              new NmStartRequestPatch(),
              new NmSupervisedPatch(),
              new StartRetryPatch()));

  private RestartPatches() {}
}
