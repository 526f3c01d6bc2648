package dev.crossfade.patch.namenode;

import dev.crossfade.agent.Patch;

/** To write. */
public final class EditsPatch extends Patch {
  public EditsPatch() {
    super("edits");
  }
}
