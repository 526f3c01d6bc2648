package dev.crossfade.jobs.history;

import dev.crossfade.selector.policy.Holds;
import java.util.Locale;

/** How a job's move has gone. What needs attention most comes first. */
public enum Verdict {
  /** It fails more often on the target than elsewhere, and nothing holds it. */
  REGRESSED,
  HELD,
  SLOWER,
  /** No run on the target has succeeded or failed. */
  NOT_YET_TRIED,
  MOVED;

  /** Chance gives a likelihood ratio statistic this large once in 1,000 times. */
  private static final double UNLIKELY = 10.83;

  private static final double LEAST_FAILURE_INCREASE = 0.05;
  private static final double LEAST_SLOWDOWN = 1.25;
  private static final long LEAST_DELAY_MILLIS = 10_000;
  private static final int LEAST_TIMED_RUNS = 3;
  private static final double STANDARD_ERRORS = 3;

  public static Verdict of(JobSummary job, Target target, Holds holds) {
    if (job.holdIn(holds).isPresent()) {
      return HELD;
    }
    Counts now = job.counts().on(target);
    if (now.decided() == 0) {
      return NOT_YET_TRIED;
    }
    Counts before = job.counts().off(target);
    if (before.succeeded() > 0 && (neverPasses(now, before) || failsMoreOften(now, before))) {
      return REGRESSED;
    }
    return isSlower(now.durations(), before.durations()) ? SLOWER : MOVED;
  }

  private static boolean neverPasses(Counts now, Counts before) {
    return now.succeeded() == 0
        && ((now.unlinked() > 0 && before.unlinked() == 0)
            || (now.failed() >= 2 && before.failed() < before.succeeded()));
  }

  private static boolean failsMoreOften(Counts now, Counts before) {
    if (now.failureRate() - before.failureRate() < LEAST_FAILURE_INCREASE) {
      return false;
    }
    double apart =
        logLikelihood(now.failed(), now.succeeded())
            + logLikelihood(before.failed(), before.succeeded());
    double together =
        logLikelihood(now.failed() + before.failed(), now.succeeded() + before.succeeded());
    return 2 * (apart - together) > UNLIKELY;
  }

  private static double logLikelihood(long failed, long succeeded) {
    double runs = (double) (failed + succeeded);
    return failed == 0 || succeeded == 0
        ? 0
        : failed * Math.log(failed / runs) + succeeded * Math.log(succeeded / runs);
  }

  private static boolean isSlower(Durations now, Durations before) {
    if (Math.min(now.size(), before.size()) < LEAST_TIMED_RUNS
        || now.median() < before.median() * LEAST_SLOWDOWN
        || now.median() < before.median() + LEAST_DELAY_MILLIS) {
      return false;
    }
    double error = Math.sqrt(now.noiseWith(before) * (1.0 / now.size() + 1.0 / before.size()));
    return Math.log(now.median() / before.median()) > STANDARD_ERRORS * error;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }
}
