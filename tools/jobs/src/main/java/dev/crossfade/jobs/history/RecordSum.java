package dev.crossfade.jobs.history;

import dev.crossfade.selector.record.RecordLine;

/** Something that a {@linkplain JobRecords#scan scan} fills, from several threads at once. */
public interface RecordSum {
  /** Takes the records of one file, on one thread. */
  interface Part {
    /** The line is valid only during this call. */
    void add(Run run, RecordLine line);

    /** Follows the last record. */
    default void finish() {}
  }

  Part newPart();
}
