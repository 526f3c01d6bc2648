package dev.crossfade.jobs.history;

import static java.util.stream.Collectors.toList;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the jobs that need attention most: by verdict, then by failures, then by runs. */
public final class JobRanking {
  private static final Comparator<Entry> ORDER =
      Comparator.<Entry, Verdict>comparing(entry -> entry.verdict)
          .thenComparingLong(entry -> -entry.failures)
          .thenComparingLong(entry -> -entry.job.runs())
          .thenComparingLong(entry -> entry.job.key());

  /** A job with its verdict. */
  public static final class Entry {
    public final JobSummary job;
    public final Verdict verdict;
    private final long failures;

    private Entry(JobSummary job, Verdict verdict, long failures) {
      this.job = job;
      this.verdict = verdict;
      this.failures = failures;
    }
  }

  private final Target target;
  private final int limit;
  private final PriorityQueue<Entry> lastFirst = new PriorityQueue<>(ORDER.reversed());

  public JobRanking(Target target, int limit) {
    this.target = target;
    this.limit = limit;
  }

  public void add(JobSummary job, Verdict verdict) {
    lastFirst.add(new Entry(job, verdict, job.counts().on(target).failed()));
    if (lastFirst.size() > limit) {
      lastFirst.remove();
    }
  }

  public List<Entry> inOrder() {
    return lastFirst.stream().sorted(ORDER).collect(toList());
  }
}
