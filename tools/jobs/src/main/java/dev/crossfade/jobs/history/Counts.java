package dev.crossfade.jobs.history;

import dev.crossfade.selector.record.Result;

/** How some runs ended, how long they took, and what they used. */
public final class Counts {
  private long runs;
  private long succeeded;
  private long failed;
  private long killed;
  private long unlinked;
  private long mbSeconds;
  private long vcoreSeconds;
  private long lastFinished;
  private long firstFinished = Long.MAX_VALUE;
  private Result firstResult = Result.ENDED;
  private final Durations durations = new Durations();

  void add(Run run) {
    runs++;
    if (run.result == Result.SUCCEEDED) {
      succeeded++;
      durations.add(run.millis);
    }
    failed += run.result == Result.FAILED ? 1 : 0;
    killed += run.result == Result.KILLED ? 1 : 0;
    unlinked += run.unlinked ? 1 : 0;
    mbSeconds += run.mbSeconds;
    vcoreSeconds += run.vcoreSeconds;
    lastFinished = Math.max(lastFinished, run.finished);
    noteFirst(run.finished, run.result);
  }

  void addAll(Counts other) {
    runs += other.runs;
    succeeded += other.succeeded;
    failed += other.failed;
    killed += other.killed;
    unlinked += other.unlinked;
    mbSeconds += other.mbSeconds;
    vcoreSeconds += other.vcoreSeconds;
    lastFinished = Math.max(lastFinished, other.lastFinished);
    noteFirst(other.firstFinished, other.firstResult);
    durations.addAll(other.durations);
  }

  private void noteFirst(long finished, Result result) {
    if (finished < firstFinished && result != Result.ENDED) {
      firstFinished = finished;
      firstResult = result;
    }
  }

  /** All of them, also those that did not say how they ended. */
  public long runs() {
    return runs;
  }

  public long succeeded() {
    return succeeded;
  }

  public long failed() {
    return failed;
  }

  public long killed() {
    return killed;
  }

  /** The runs that failed with a linkage error or a missing class. */
  public long unlinked() {
    return unlinked;
  }

  /** The runs that succeeded or failed. */
  public long decided() {
    return succeeded + failed;
  }

  /** The share of the {@linkplain #decided decided} runs that failed, or 0 if there is none. */
  public double failureRate() {
    return failed == 0 ? 0 : (double) failed / decided();
  }

  /** In epoch milliseconds, or 0 if there is no run. */
  public long lastFinished() {
    return lastFinished;
  }

  /** That of the earliest run which said how it ended. */
  public Result firstResult() {
    return firstResult;
  }

  /** Those of the successful runs. */
  public Durations durations() {
    return durations;
  }

  public long mbSeconds() {
    return mbSeconds;
  }

  public long vcoreSeconds() {
    return vcoreSeconds;
  }
}
