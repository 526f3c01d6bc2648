package dev.crossfade.patch.clients;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches that tell which Hadoop each client runs. */
public final class ClientPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(new AuditVersionPatch(), new ClientVersionPatch()));

  private ClientPatches() {}
}
