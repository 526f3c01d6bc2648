package dev.crossfade.patch.security;

import dev.crossfade.agent.Patch;

/** To write. */
public final class GroupCheckPatch extends Patch {
  public GroupCheckPatch() {
    super("group-check");
  }
}
