package dev.crossfade.jobs.ramp;

import static dev.crossfade.jobs.ramp.Workload.DAY;

import dev.crossfade.jobs.history.JobSummary;
import dev.crossfade.jobs.history.Run;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.jobs.ramp.Workload.Job;
import dev.crossfade.selector.guard.Guard;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.RuntimeSelector;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.record.Result;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.selector.state.PolicyRevision;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A switch from hadoop2 to hadoop3, hour by hour, on the real selector, guard and ramp. Nobody
 * repairs, reruns or releases a job.
 */
final class SwitchSimulation {
  private static final Instant START = Instant.parse("2026-03-02T00:00:00Z");
  private static final int SWITCH_HOUR = 15 * DAY;
  private static final int OUTAGE_HOUR = SWITCH_HOUR + 3 * DAY + 9;
  private static final double RANDOM_FAILURES = 0.03;
  private static final FailureCause NONE = new FailureCause("", "");

  enum Strategy {
    FLIP,
    FLIP_WITH_GUARD,
    RAMP
  }

  /** What hadoop3 does to the jobs, and what else happens. */
  enum Scenario {
    USUAL(0.02, 0, 1),
    MORE_FAILURES(0.02, 0.05, 1),
    SLOWER(0.02, 0, 1.3),
    MANY_BREAK(0.30, 0, 1),
    /** For three hours of the fourth day, half of all runs fail, on both runtimes. */
    OUTAGE(0.02, 0, 1);

    final double brokenShare;
    final double moreFailures;
    final double timeFactor;

    Scenario(double brokenShare, double moreFailures, double timeFactor) {
      this.brokenShare = brokenShare;
      this.moreFailures = moreFailures;
      this.timeFactor = timeFactor;
    }
  }

  /** Runs that failed, and would have passed on hadoop2. */
  long causedInRecurringJobs;

  long causedInOneOffJobs;

  /** When hadoop3 became the default, or when the ramp first stopped, or NaN. */
  double days = Double.NaN;

  double highestShare;
  Optional<RampDecision> end = Optional.empty();

  private final Strategy strategy;
  private final Scenario scenario;
  private final Workload workload;
  private final Runtimes runtimes;
  private final Guard guard = new Guard();
  private final Deque<Job> oneOffs = new ArrayDeque<>();
  private final List<PolicyRevision> history = new ArrayList<>();
  private Policy policy = new Policy("hadoop2", List.of());
  private Holds holds = Holds.NONE;

  SwitchSimulation(
      Runtimes runtimes, Strategy strategy, Scenario scenario, int runsADay, long seed) {
    this.runtimes = runtimes;
    this.strategy = strategy;
    this.scenario = scenario;
    workload = new Workload(seed, runsADay, scenario.brokenShare);
  }

  /** After 15 days on hadoop2, runs the switch for this many days. */
  SwitchSimulation run(int switchDays, int hoursBetweenCalls) throws IOException {
    for (int hour = 0; hour < SWITCH_HOUR + switchDays * DAY; hour++) {
      if (hour == SWITCH_HOUR && strategy != Strategy.RAMP) {
        policy = policy.withDefault("hadoop3");
        days = 0;
        highestShare = 100;
      }
      if (hour >= SWITCH_HOUR && hour % hoursBetweenCalls == 0 && strategy == Strategy.RAMP) {
        callRamp(hour);
      }
      List<ApplicationRecord> records = new ArrayList<>();
      for (Job job : workload.dueIn(hour)) {
        records.add(runOnce(job, hour));
      }
      // No job runs twice in an hour, so a hold is in time for its next run.
      if (strategy != Strategy.FLIP) {
        holds = guard.review(records, holds);
        records.forEach(guard::learn);
      }
    }
    return this;
  }

  private ApplicationRecord runOnce(Job job, int hour) throws IOException {
    Decision decision = new RuntimeSelector(runtimes).decide(policy, holds, job.facts);
    boolean moved = decision.runtime().equals("hadoop3");
    FailureCause cause = outcomeOf(job, moved, hour);
    long millis = (long) (workload.millisOf(job, hour) * (moved ? scenario.timeFactor : 1));
    ApplicationRecord record =
        job.record
            .set(RecordColumn.RUNTIME, decision.runtime())
            .set(RecordColumn.HADOOP, decision.version())
            .set(RecordColumn.BASIS, decision.basis())
            .set(RecordColumn.RESULT, cause == NONE ? Result.SUCCEEDED : Result.FAILED)
            .cause(cause)
            .set(RecordColumn.FINISHED_MS, timeOf(hour).plusSeconds(1_800).toEpochMilli())
            .set(RecordColumn.DURATION_MS, millis)
            .build();
    if (strategy == Strategy.RAMP && !policy.defaultRuntime().equals("hadoop3")) {
      job.runs.add(new Run(RecordLine.of(record)));
      if (!job.recurs) {
        oneOffs.add(job);
      }
    }
    return record;
  }

  private FailureCause outcomeOf(Job job, boolean moved, int hour) {
    boolean outage = scenario == Scenario.OUTAGE && hour >= OUTAGE_HOUR && hour < OUTAGE_HOUR + 3;
    boolean unlucky = workload.random.nextDouble() < (outage ? 0.5 : RANDOM_FAILURES);
    boolean flaky = workload.random.nextDouble() < scenario.moreFailures;
    if (!moved || (job.breaksWith == null && !flaky)) {
      return unlucky ? SampleRecords.OTHER : NONE;
    }
    if (!unlucky && job.recurs) {
      causedInRecurringJobs++;
    } else if (!unlucky) {
      causedInOneOffJobs++;
    }
    return job.breaksWith == null ? SampleRecords.OTHER : job.breaksWith;
  }

  private void callRamp(int hour) {
    Instant now = timeOf(hour);
    RampSettings settings = new RampSettings();
    RampState state = new RampState("hadoop3", policy, history, now);
    StepEvidence evidence = new StepEvidence(state, settings, holds);
    if (state.needsEvidence()) {
      Stream.concat(workload.recurring.stream(), oneOffs.stream())
          .map(job -> summaryOf(job, state))
          .filter(job -> job.runs() > 0)
          .forEach(evidence::add);
      oneOffs.removeIf(job -> job.runs.isEmpty());
    }
    RampDecision decision = Ramp.decide(state, settings, evidence, Optional.empty(), now);
    if (decision.event.isPresent()) {
      publish(decision, now);
      if (end.isEmpty() && decision.phase != RampState.Phase.RUNNING) {
        end = Optional.of(decision);
        days = (hour - SWITCH_HOUR) / (double) DAY;
      }
    }
  }

  private static JobSummary summaryOf(Job job, RampState state) {
    long first = StepEvidence.firstNeeded(state).toEpochMilli();
    while (!job.runs.isEmpty() && job.runs.getFirst().finished < first) {
      job.runs.removeFirst();
    }
    JobSummary summary = new JobSummary(job.key, state.stepSince().toEpochMilli());
    for (Run run : job.runs) {
      if (StepEvidence.needs(run, state)) {
        summary.add(run, () -> job.line);
      }
    }
    return summary;
  }

  private void publish(RampDecision decision, Instant now) {
    policy = decision.policy;
    highestShare = Math.max(highestShare, decision.share.doubleValue());
    Revisions.add(history, policy, decision.reason(), now);
  }

  private static Instant timeOf(int hour) {
    return START.plus(Duration.ofHours(hour));
  }

  /** The holds on jobs that do, or do not, break on hadoop3. */
  long holdsOn(boolean broken) {
    Set<Long> held = holds.all().stream().map(hold -> hold.job).collect(Collectors.toSet());
    return workload.recurring.stream()
        .filter(job -> (job.breaksWith != null) == broken && held.contains(job.key))
        .count();
  }

  long brokenRecurringJobs() {
    return workload.recurring.stream().filter(job -> job.breaksWith != null).count();
  }

  boolean finished() {
    return policy.defaultRuntime().equals("hadoop3");
  }

  @Override
  public String toString() {
    return ("%s %s: failed runs caused %d + %d one-off, held %d of %d broken, false holds %d of %d,"
            + " highest share %s, last share %s, %.2f days. %s")
        .formatted(
            scenario,
            strategy,
            causedInRecurringJobs,
            causedInOneOffJobs,
            holdsOn(true),
            brokenRecurringJobs(),
            holdsOn(false),
            workload.recurring.size() - brokenRecurringJobs(),
            highestShare,
            RampDecision.shareIn(policy, "hadoop3"),
            days,
            end.map(decision -> decision.message).orElse(""));
  }
}
