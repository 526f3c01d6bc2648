package dev.crossfade.patch.linkage;

import dev.crossfade.agent.Patch;
import java.util.Collections;
import java.util.List;

public final class LinkagePatches {
  public static final List<Patch> ALL = Collections.emptyList();

  private LinkagePatches() {}
}
