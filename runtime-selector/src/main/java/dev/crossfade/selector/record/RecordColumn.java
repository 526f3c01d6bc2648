package dev.crossfade.selector.record;

import java.util.Locale;

/** The columns of a record, in their stored order. A later release may only add to the end. */
public enum RecordColumn {
  APPLICATION,
  USER_NAME,
  QUEUE,
  NAME,
  TYPE,
  TAGS,
  CLIENT,
  RUNTIME,
  HADOOP,
  BASIS,
  REASON,
  POLICY_REVISION,
  RESULT,
  CAUSE_CLASS,
  CAUSE_MESSAGE,
  FINISHED_MS,
  DURATION_MS,
  MB_SECONDS,
  VCORE_SECONDS,
  JOB,
  WORKFLOW,
  PARENT;

  @SuppressWarnings("EnumOrdinal") // The order is the format, and a test holds it.
  int index() {
    return ordinal();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
