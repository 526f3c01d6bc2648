package dev.crossfade.agent;

import java.util.Locale;

/** What became of a patch in one Hadoop. */
public enum Outcome {
  APPLIED,
  NOT_NEEDED,
  OFF,
  FAILED;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
