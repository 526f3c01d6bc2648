package dev.crossfade.patch.namenode;

import dev.crossfade.agent.Patch;

/** To write. */
public final class NewEnumsPatch extends Patch {
  public NewEnumsPatch() {
    super("new-enums");
  }
}
