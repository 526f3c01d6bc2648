package dev.crossfade.jobs.ramp;

import dev.crossfade.jobs.history.Counts;
import dev.crossfade.jobs.history.Durations;
import dev.crossfade.jobs.history.JobSummary;
import dev.crossfade.jobs.history.Run;
import dev.crossfade.jobs.history.Target;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.Result;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;

/**
 * What the records say about a ramp's current step. It takes each job once, with its runs split at
 * the step's start. A killed run counts as failed, since that is how a job that hangs ends.
 */
public final class StepEvidence {
  /** It holds two runs of a weekly job. */
  private static final Duration BASELINE = Duration.ofDays(15);

  /** A job with no more runs than this in the baseline is like one that has no past. */
  private static final int RUNS_OF_RARE_JOB = 3;

  /** One job that became a hundred times slower must not outweigh the others. */
  private static final double MAX_LOG_RATIO = Math.log(20);

  /** One day is slower than the average day for all jobs alike, and no number of jobs cures it. */
  private static final double DAILY_LOG_VARIATION = 0.04;

  private final RampSettings settings;
  private final Holds holds;
  private final Target target;
  private final double share;

  private long runs;
  private long recurringJobs;
  private long triedJobs;
  private long heldJobs;

  private long firstRuns;
  private long failedFirstRuns;
  private double expectedFailedFirstRuns;
  private long firstRunsWithNoPast;
  private long rareJobs;
  private long failedRareJobs;

  private final PairedChange failures = new PairedChange();
  private final PairedChange times = new PairedChange();

  /** The same for the jobs that stayed, which show what has changed for the whole cluster. */
  private final PairedChange failuresElsewhere = new PairedChange();

  private final PairedChange timesElsewhere = new PairedChange();

  private final NavigableSet<BigDecimal> stepsThatMoveAJob = new TreeSet<>();

  public StepEvidence(RampState state, RampSettings settings, Holds holds) {
    this.settings = settings;
    this.holds = holds;
    target = Target.named(state.runtime);
    share = state.share().doubleValue();
  }

  /** From when the runs are needed. */
  public static Instant firstNeeded(RampState state) {
    return state.stepSince.minus(BASELINE);
  }

  /**
   * Neither an owner who tries a job on the runtime, nor a run that is left from the policy before
   * this step, may stop the ramp or speed it up.
   */
  public static boolean needs(Run run, RampState state) {
    long since = state.stepSince.toEpochMilli();
    boolean leftOver = run.started() < since && run.finished >= since;
    return !run.runtime.equals(state.runtime) || (run.basis == Basis.POLICY && !leftOver);
  }

  public void add(JobSummary job) {
    Counts before = job.earlier().off(target);
    Counts elsewhere = job.counts().off(target);
    compareFailures(job, failed(elsewhere), ended(elsewhere), before, failuresElsewhere);
    compareTimes(job, elsewhere.durations(), before.durations(), timesElsewhere);
    if (ended(before) > 0 && ended(before) <= RUNS_OF_RARE_JOB) {
      rareJobs++;
      failedRareJobs += before.firstResult() == Result.SUCCEEDED ? 0 : 1;
    }
    // A job follows the first of its workflow.
    if (RecurringJob.isWithin(job.workflow(), share)) {
      addOfShare(job, before, elsewhere);
    } else if (job.lastBasis() == Basis.POLICY && before.runs() + elsewhere.runs() > 0) {
      settings.steps.stream()
          .filter(step -> RecurringJob.isWithin(job.workflow(), step.doubleValue()))
          .findFirst()
          .ifPresent(stepsThatMoveAJob::add);
    }
  }

  private void addOfShare(JobSummary job, Counts before, Counts elsewhere) {
    Counts now = job.counts().on(target);
    Optional<Hold> hold = job.holdIn(holds);
    if (job.runs() > 1 && !hold.isPresent() && elsewhere.runs() == 0) {
      recurringJobs++;
    }
    if (ended(now) == 0 || hold.filter(own -> own.cause == Hold.Cause.OPERATOR).isPresent()) {
      return;
    }
    runs += ended(now);
    triedJobs++;
    int first = ended(job.earlier().on(target)) == 0 ? 1 : 0;
    int firstFailed = now.firstResult() == Result.SUCCEEDED ? 0 : first;
    firstRuns += first;
    failedFirstRuns += firstFailed;
    if (ended(before) == 0) {
      firstRunsWithNoPast += first;
    } else {
      expectedFailedFirstRuns += (double) first * failed(before) / (double) ended(before);
    }
    if (hold.isPresent()) {
      heldJobs += hold.get().job == job.key() ? 1 : 0;
    } else {
      // Without its first run, a job that broke does not count here before the guard can hold it.
      compareFailures(job, failed(now) - firstFailed, ended(now) - first, before, failures);
      compareTimes(job, now.durations(), before.durations(), times);
    }
  }

  private static long failed(Counts counts) {
    return counts.failed() + counts.killed();
  }

  private static long ended(Counts counts) {
    return counts.succeeded() + failed(counts);
  }

  private static void compareFailures(
      JobSummary job, long failed, long ended, Counts before, PairedChange change) {
    if (ended > 0 && ended(before) > 0) {
      double both = (double) (failed + failed(before)) / (double) (ended + ended(before));
      double increase = (double) failed / ended - (double) failed(before) / ended(before);
      change.add(job, increase, ended, ended(before), both * (1 - both));
    }
  }

  private static void compareTimes(
      JobSummary job, Durations now, Durations before, PairedChange change) {
    if (now.size() > 0 && before.size() > 0) {
      double logRatio = Math.log(now.median() / before.median());
      change.add(
          job,
          Math.max(-MAX_LOG_RATIO, Math.min(MAX_LOG_RATIO, logRatio)),
          now.size(),
          before.size(),
          now.noiseWith(before));
    }
  }

  /** The runs that the share has sent to the runtime in this step. */
  long runs() {
    return runs;
  }

  /** The jobs from which the share can expect more runs. */
  long recurringJobs() {
    return recurringJobs;
  }

  /** The lowest step that would move a further recorded job. */
  Optional<BigDecimal> nextStep() {
    return stepsThatMoveAJob.stream().findFirst();
  }

  List<Check> checks() {
    double usual =
        expectedFailedFirstRuns
            + (rareJobs == 0 ? 0 : (double) firstRunsWithNoPast * failedRareJobs / rareJobs)
            + firstRuns * drift(failuresElsewhere);
    return Arrays.asList(
        checkShare(Check.Kind.BROKEN, firstRuns, failedFirstRuns, usual),
        checkShare(Check.Kind.HELD, triedJobs, heldJobs, 0),
        checkChange(Check.Kind.FAILURES, failures, failuresElsewhere, settings.maxFailureIncrease),
        checkChange(Check.Kind.TIME, times, timesElsewhere, settings.maxSlowdown));
  }

  /** Some jobs are expected to break, so only a share that is clearly above the limit is worse. */
  private Check checkShare(Check.Kind kind, long jobs, long observed, double usual) {
    double count = (double) Math.max(1, jobs);
    double value = Math.max(0, observed - usual) / count;
    double atLimit = Math.min(0.5, settings.maxBroken + usual / count);
    double error = Math.sqrt(atLimit * (1 - atLimit) / count);
    boolean worse =
        observed >= Check.LEAST_JOBS && value > settings.maxBroken + Check.STANDARD_ERRORS * error;
    return new Check(
        kind,
        jobs,
        value,
        settings.maxBroken,
        worse ? Check.Outcome.WORSE : Check.Outcome.OK,
        Collections.emptyList());
  }

  private static Check checkChange(
      Check.Kind kind, PairedChange moved, PairedChange stayed, double limit) {
    double drift = moved.jobs() == 0 ? 0 : drift(stayed);
    double change = moved.mean() - drift;
    double error = Math.hypot(moved.standardError(), drift > 0 ? stayed.standardError() : 0);
    error = Math.hypot(error, kind == Check.Kind.TIME ? DAILY_LOG_VARIATION : 0);
    double value = kind == Check.Kind.TIME ? Math.expm1(change) : change;
    if (value <= limit || change <= error) {
      return new Check(kind, moved.jobs(), value, limit, Check.Outcome.OK, Collections.emptyList());
    }
    Check.Outcome outcome = change > 2 * error ? Check.Outcome.SUSPECT : Check.Outcome.UNCLEAR;
    if (change > Check.STANDARD_ERRORS * error && moved.jobs() >= Check.LEAST_JOBS) {
      outcome = Check.Outcome.WORSE;
    }
    return new Check(kind, moved.jobs(), value, limit, outcome, moved.worstJobs());
  }

  /** How much worse the jobs that stayed have clearly become. It excuses, and never blames. */
  private static double drift(PairedChange stayed) {
    boolean clear = stayed.jobs() >= Check.LEAST_JOBS && stayed.mean() > 2 * stayed.standardError();
    return clear ? stayed.mean() : 0;
  }
}
