package dev.crossfade.roll.rehearsal;

import java.util.List;

/** How a rehearsal's jobs and its HDFS client fared. */
public final class RehearsalResult {
  public final List<Outcome> jobs;

  /** The last line of the client that wrote and read throughout. */
  public final String clientSummary;

  private final boolean clientPassed;

  RehearsalResult(List<Outcome> jobs, String clientSummary, boolean clientPassed) {
    this.jobs = jobs;
    this.clientSummary = clientSummary;
    this.clientPassed = clientPassed;
  }

  public boolean passed() {
    return clientPassed && jobs.stream().allMatch(Outcome::passed);
  }
}
