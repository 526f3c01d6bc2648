package dev.crossfade.patch.clients;

import dev.crossfade.agent.Patch;
import java.util.Collections;
import java.util.List;

public final class ClientPatches {
  public static final List<Patch> ALL = Collections.emptyList();

  private ClientPatches() {}
}
