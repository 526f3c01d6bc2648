package dev.crossfade.jobs.ramp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.jobs.history.JobSummary;
import dev.crossfade.jobs.history.Run;
import dev.crossfade.jobs.history.SampleRecords;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.record.Result;
import dev.crossfade.selector.state.PolicyRevision;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Single decisions on ten daily jobs, which the ramp has moved on day 0. */
class RampTest {
  private static final String ALL = "default hadoop2; use hadoop3 when percent=100";

  private final List<PolicyRevision> history = new ArrayList<>();
  private final List<RecordLine> records = new ArrayList<>();

  @BeforeEach
  void start() {
    runJobs(-5, 0, "hadoop2", (run, job) -> {});
    publish(0, ALL, "ramp hadoop3 raised: Raised.");
  }

  @Test
  void oneBadJobIsNoRegressionButJobsThatHangAre() throws IOException {
    runJobs(
        0,
        7,
        "hadoop3",
        (run, job) -> run.set(RecordColumn.DURATION_MS, job == 0 ? 600_000 : 60_000));
    assertThat(decide(7).checks).noneMatch(check -> check.outcome == Check.Outcome.WORSE);

    runJobs(7, 10, "hadoop3", (run, job) -> run.set(RecordColumn.RESULT, Result.KILLED));
    assertThat(decide(10).message).startsWith("Stepped back from 100% to 50%, as 33.3% more");
  }

  @Test
  void runsThatAnOwnerAskedForNeitherStopNorFinishIt() throws IOException {
    runJobs(
        0,
        7,
        "hadoop3",
        (run, job) ->
            SampleRecords.fail(run, SampleRecords.LINKAGE).set(RecordColumn.BASIS, Basis.REQUEST));

    assertThat(decide(7).message)
        .isEqualTo("Waiting at 100%. The step has had 0 runs, and needs 30.");
    assertThat(decide(15).message).startsWith("Stopped at 100%, as no run");
  }

  @Test
  void whatRanBeforeAnEmergencyRuleDoesNotCountAfterIt() throws IOException {
    runJobs(0, 8, "hadoop3", (run, job) -> run.set(RecordColumn.DURATION_MS, 86_400_000));
    publish(7, "force hadoop2; " + ALL, "");

    assertThat(decide(9).message).contains("The step has had 0 runs");
  }

  @Test
  void aRuleThatTheShareHidesStaysHiddenAtTheEnd() throws IOException {
    publish(3, ALL + "; use hadoop2 when user=ann", "");
    runJobs(3, 7, "hadoop3", (run, job) -> {});

    assertThat(decide(6).event).isEmpty();
    assertThat(decide(7).policy).isEqualTo(policyOf(history.get(0)).withDefault("hadoop3"));
  }

  @Test
  void itDoesNotUndoAnOperatorsWayBack() throws IOException {
    publish(7, "default hadoop3", "ramp hadoop3 finished: Made hadoop3 the default.");
    publish(8, "default hadoop2", "");
    assertThat(decide(9).message)
        .contains("paused at 0%, as ann changed the default in revision 3");

    history.subList(1, history.size()).clear();
    assertThat(decide(9).message)
        .contains("paused at 0%, as the policy's history lacks revision 2");
  }

  private void publish(int day, String policy, String reason) {
    Revisions.add(history, PolicyText.parse(policy), reason, timeOf(day));
  }

  private void runJobs(
      int from, int to, String runtime, ObjIntConsumer<ApplicationRecord.Builder> change) {
    for (int day = from; day < to; day++) {
      for (int job = 0; job < 10; job++) {
        ApplicationRecord.Builder run =
            SampleRecords.run(1, "ann", "x".repeat(job), runtime, timeOf(day).plusSeconds(3_600));
        change.accept(run, job);
        records.add(RecordLine.of(run.build()));
      }
    }
  }

  private RampDecision decide(int day) throws IOException {
    RampSettings settings = new RampSettings();
    RampState state = new RampState("hadoop3", policyOf(history.get(0)), history, timeOf(day));
    Map<Long, JobSummary> jobs = new HashMap<>();
    for (RecordLine line : records) {
      Run run = new Run(line);
      if (StepEvidence.needs(run, state)) {
        jobs.computeIfAbsent(run.job, key -> new JobSummary(key, state.stepSince().toEpochMilli()))
            .add(run, line::toBytes);
      }
    }
    StepEvidence evidence = new StepEvidence(state, settings, Holds.NONE);
    jobs.values().forEach(evidence::add);
    return Ramp.decide(state, settings, evidence, Optional.empty(), timeOf(day));
  }

  private static Policy policyOf(PolicyRevision revision) {
    return revision.policy().get();
  }

  private static Instant timeOf(int day) {
    return Instant.parse("2026-03-02T00:00:00Z").plus(Duration.ofDays(day));
  }
}
