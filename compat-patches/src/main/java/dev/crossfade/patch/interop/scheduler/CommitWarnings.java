package dev.crossfade.patch.interop.scheduler;

import org.slf4j.LoggerFactory;

/** Logs what a scheduler will do differently after the commit. Doctor's trials read that log. */
public final class CommitWarnings {
  public static final String LOGGER = "dev.crossfade.scheduler";

  /** How each warning begins. */
  public static final String PREFIX = "After the commit, ";

  private CommitWarnings() {}

  static void warn(String change) {
    LoggerFactory.getLogger(LOGGER).warn(PREFIX + change.replaceAll("\\s+", " ") + ".");
  }

  /** For a part of a file that Hadoop 3 has just refused, and that Hadoop 2 accepted. */
  static void refused(String part, Throwable refusal) {
    Throwable cause = refusal.getCause() == null ? refusal : refusal.getCause();
    warn("Hadoop 3 will refuse " + part + ": " + ("" + cause.getMessage()).replaceAll("\\.$", ""));
  }
}
