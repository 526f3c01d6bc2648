package dev.crossfade.agent;

import org.jspecify.annotations.Nullable;

/** Gives each change to the weaver for its kind, and starts Byte Buddy only if one needs it. */
final class Weavers {
  private final ClassFiles hadoop;
  private @Nullable Weaver weaver;

  Weavers(ClassFiles hadoop) {
    this.hadoop = hadoop;
  }

  byte[] apply(Change change, byte[] classFile) {
    if (Reroute.isOne(change)) {
      return Rerouter.apply(change, classFile);
    }
    if (weaver == null) {
      weaver = new Weaver(hadoop);
    }
    return weaver.apply(change, classFile);
  }
}
