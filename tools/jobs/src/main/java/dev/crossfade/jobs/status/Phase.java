package dev.crossfade.jobs.status;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.EnumSet;
import java.util.Locale;

/** The runbook's steps, as far as a running cluster can show them. */
public enum Phase {
  /** Too little of the cluster has answered. */
  UNKNOWN,
  /** All daemons run Hadoop 2. */
  INSTALL,
  /** Daemons of both versions run, or HDFS's rolling upgrade is open on Hadoop 2. */
  ROLL,
  /** All daemons run Hadoop 3, and the rolling upgrade is open. */
  FINALIZE,
  /** All daemons run Hadoop 3, and keep Hadoop 2's formats. */
  SWITCH,
  /** A NameNode has Hadoop 3's formats, and the restarts that bring them are not over. */
  COMMIT,
  /** All daemons have Hadoop 3's formats, and a node may still have a Hadoop 2 runtime. */
  RETIRE,
  /** Nothing of Hadoop 2 is left. */
  DONE;

  /** The first and the last have none but themselves. */
  public Phase next() {
    return this == UNKNOWN || this == DONE
        ? this
        : EnumSet.complementOf(EnumSet.range(UNKNOWN, this)).iterator().next();
  }

  @JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
