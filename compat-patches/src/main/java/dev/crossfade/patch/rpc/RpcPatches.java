package dev.crossfade.patch.rpc;

import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches of this package. */
public final class RpcPatches {
  public static final List<Patch> ALL =
      Collections.unmodifiableList(Arrays.asList(new NewStatesPatch(), new RpcEnginePatch()));

  private RpcPatches() {}
}
