package dev.crossfade.selector.record;

import org.apache.hadoop.yarn.api.records.ApplicationReport;

/** How an application ended. Only the first two say anything about its runtime. */
public enum Result {
  SUCCEEDED,
  FAILED,
  KILLED,
  /** It finished without saying whether it has succeeded. */
  ENDED;

  static Result of(ApplicationReport report) {
    return named(String.valueOf(report.getFinalApplicationStatus()));
  }

  static Result named(String word) {
    for (Result result : values()) {
      if (result.name().equals(word)) {
        return result;
      }
    }
    return ENDED;
  }
}
