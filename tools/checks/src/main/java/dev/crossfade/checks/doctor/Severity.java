package dev.crossfade.checks.doctor;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** How sure a fault is to do harm. */
public enum Severity {
  /** A daemon will not start, work will fail, or the way back will close. */
  ERROR,
  /** That depends on the workload, and a site may accept it. */
  WARNING;

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
