package dev.crossfade.patch.start;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class ContainerStartPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(Arrays.asList(new DefaultFilesPatch(), new JobXmlPatch()));

  private ContainerStartPatches() {}
}
