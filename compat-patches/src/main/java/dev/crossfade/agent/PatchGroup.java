package dev.crossfade.agent;

import java.util.Locale;

/** What is at stake without a patch, and so what happens when it does not fit. */
public enum PatchGroup {
  /**
   * Keeps a daemon's storage readable by Hadoop 2. A daemon runs with all of these or stops, and
   * they refuse an untested release line.
   */
  FORMATS,

  /** Lets the two versions work together. A daemon stops unless the operator turns it off. */
  INTEROP,

  /** Speeds Hadoop up, adds to it or fixes one of its own bugs. Without it, Hadoop is as it was. */
  EXTRAS;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
