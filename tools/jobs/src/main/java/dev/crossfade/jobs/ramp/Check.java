package dev.crossfade.jobs.ramp;

import java.util.List;
import java.util.Locale;

/** One comparison of a step's jobs with their own past. Its figures are fractions. */
public final class Check {
  /** What is compared. */
  public enum Kind {
    BROKEN("%s of the newly moved jobs broke at their first run"),
    HELD("the guard has held %s of the jobs that ran"),
    FAILURES("%s more of the jobs' runs failed than before"),
    TIME("the jobs took %s longer than before");

    private final String finding;

    Kind(String finding) {
      this.finding = finding;
    }
  }

  /** How the figure compares with its limit. */
  public enum Outcome {
    /** It is within its limit, or within one standard error of no change. */
    OK,
    UNCLEAR,
    /** It is above its limit, and two standard errors above no change. */
    SUSPECT,
    WORSE
  }

  /** The ramp may look at a step hundreds of times, so chance must seldom reach this. */
  static final double STANDARD_ERRORS = 3;

  /** Fewer jobs are their own problem, and say nothing about the runtime. */
  static final int LEAST_JOBS = 3;

  public final Kind kind;
  public final long jobs;
  public final double value;
  public final double limit;
  public final Outcome outcome;

  /** The jobs that add most to the figure. */
  public final List<String> worstJobs;

  Check(Kind kind, long jobs, double value, double limit, Outcome outcome, List<String> worstJobs) {
    this.kind = kind;
    this.jobs = jobs;
    this.value = value;
    this.limit = limit;
    this.outcome = outcome;
    this.worstJobs = worstJobs;
  }

  /** It names no job, as every user can read the policy's revisions. */
  String finding() {
    return kind.finding.replace("%s", percent(value))
        + " ("
        + jobs
        + (jobs == 1 ? " job" : " jobs")
        + ", limit "
        + percent(limit)
        + ")";
  }

  private static String percent(double fraction) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
  }
}
