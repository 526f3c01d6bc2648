package dev.crossfade.compare;

import java.util.List;

/** What became of a batch. Its fields are what {@code compare --json} prints. */
public final class BatchResult {
  public final List<JobResult> jobs;

  /** The policy rules that would move the jobs that matched to the newer runtime. */
  public final List<String> rules;

  BatchResult(List<JobResult> jobs, RuntimeChoice runtimes) {
    this.jobs = jobs;
    this.rules = new MoveRules(jobs, runtimes.listed, runtimes.policyDefault).rules();
  }

  /** Whether every job matched, or was for the leader only and succeeded. */
  public boolean isGood() {
    return jobs.stream().allMatch(job -> job.verdict.isGood());
  }
}
