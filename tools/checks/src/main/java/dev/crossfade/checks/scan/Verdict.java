package dev.crossfade.checks.scan;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a scan says of a job as a whole, the most pressing first. */
public enum Verdict {
  DOES_NOT_LINK,
  NOT_CHECKED,
  CHECKED_IN_PART,
  LINKS_IF_BORROWING,
  LINKS_IF_PATCHED,
  LINKS,
  SELF_CONTAINED;

  public boolean isUnchecked() {
    return this == NOT_CHECKED || this == CHECKED_IN_PART;
  }

  public boolean passes() {
    return this != DOES_NOT_LINK && !isUnchecked();
  }

  @JsonValue
  @Override
  public String toString() {
    return this == SELF_CONTAINED
        ? "self-contained"
        : name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
