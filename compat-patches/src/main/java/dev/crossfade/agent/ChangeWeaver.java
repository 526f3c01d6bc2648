package dev.crossfade.agent;

import org.jspecify.annotations.Nullable;

/** Gives each change to the weaver for its kind, and starts Byte Buddy only if one needs it. */
final class ChangeWeaver {
  private final ClassFiles hadoop;
  private @Nullable ByteBuddyWeaver weaver;

  ChangeWeaver(ClassFiles hadoop) {
    this.hadoop = hadoop;
  }

  byte[] apply(Change change, byte[] classFile) {
    if (Reroute.isOne(change)) {
      return Rerouter.apply(change, classFile);
    }
    if (weaver == null) {
      weaver = new ByteBuddyWeaver(hadoop);
    }
    return weaver.apply(change, classFile);
  }
}
