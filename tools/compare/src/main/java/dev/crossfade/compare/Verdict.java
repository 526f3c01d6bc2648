package dev.crossfade.compare;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a comparison shows of a job. */
public enum Verdict {
  MATCHED,
  LEADER_ONLY,
  SLOWER,
  INCONCLUSIVE,
  DIFFERENT,
  SHADOW_FAILED,
  LEADER_FAILED,
  LEADER_CHANGED;

  boolean isGood() {
    return this == MATCHED || this == LEADER_ONLY;
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
