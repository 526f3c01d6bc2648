package dev.crossfade.selector.guard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.Result;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A run is written as its runtime's line and its end: {@code +} passes, {@code L} is a linkage
 * error, {@code x} is any other failure, and {@code k} is a kill.
 */
class GuardTest {
  private Guard guard = new Guard();
  private long time;

  @ParameterizedTest
  @CsvSource({
    "2+ 3L, linkage",
    "2+ 3x, none",
    "2+ 3x 3x, repeated",
    "2+ 3x 3+ 3x, none",
    "2+ 3x 3k 3x, repeated",
    "2+ 3k 3k, none",
    "2+ 2x 3x, none",
    "2+ 2x 3L, linkage",
    // It has never passed.
    "3L 3L, none",
    "2x 3L 3x 3x, none",
    // It was failing before it moved.
    "2+ 2x 2x 3x 3x, none",
    "2+ 2L 3L, none",
    // It broke on both sides as it moved.
    "2+ 3L 2L, none",
    "2+ 3L 2L 3L, none",
    "2+ 3x 3x 2x 2x 3x 3x, none",
    // The hold has helped, or may yet.
    "2+ 3x 3x 2x, repeated",
    "2+ 3L 2x 2x, linkage",
    "2+ 3L 2+ 2L, linkage",
    "2+ 3x 3x 2+, repeated",
    // It had passed, so two failures may have been bad luck. It gets one more run.
    "2+ 3+ 3x 3x 2x, repeated",
    "2+ 3+ 3x 3x 2+, none",
    "2+ 3+ 3x 3x 2+ 3+, none",
    "2+ 3+ 3x 3x 2+ 3x 2+ 2+, repeated",
    "2+ 3+ 3x 3L 2+, linkage",
    // It has settled.
    "2+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3x 3x, repeated",
    "2+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3x 3x, none",
    "2+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3+ 3L, linkage",
    // The operator has gone back.
    "3+ 2L, none"
  })
  void holdsAJobThatFailsWhereItUsedToPass(String story, String expected) throws IOException {
    List<ApplicationRecord> runs =
        Arrays.stream(story.split(" ")).map(run -> run("ann", "report", run).build()).toList();
    Holds inOneBatch = new Guard().review(runs, Holds.NONE);
    Holds oneByOne = Holds.NONE;
    for (ApplicationRecord run : runs) {
      oneByOne = see(run, oneByOne);
      restart();
    }

    assertThat(inOneBatch.encode()).isEqualTo(oneByOne.encode());
    assertThat(oneByOne.all().stream().map(hold -> hold.cause + " " + hold.runtime))
        .isEqualTo(expected.equals("none") ? List.of() : List.of(expected + " hadoop2"));
  }

  @Test
  void actsOnlyOnWhatThePolicyHasMoved() {
    see(run("ann", "report", "2+").build(), Holds.NONE);

    for (Basis basis : Basis.values()) {
      ApplicationRecord run = run("ann", "report", "3L").set(RecordColumn.BASIS, basis).build();
      assertThat(guard.review(List.of(run), Holds.NONE).all())
          .hasSize(basis == Basis.POLICY ? 1 : 0);
    }
  }

  @Test
  void aChildHoldsItsWorkflowButNotAnotherUsers() {
    long launcher = RecurringJob.keyOf("ann", "launcher");
    Holds holds = Holds.NONE;
    for (String run : List.of("2+", "3L")) {
      ApplicationRecord.Builder child = run("eve", "child", run);
      holds = see(child.set(RecordColumn.WORKFLOW, RecurringJob.format(launcher)).build(), holds);
    }

    assertThat(holds.moving("eve", launcher)).hasSize(1);
    assertThat(holds.moving("ann", launcher)).isEmpty();
  }

  @Test
  void leavesAnOperatorsHoldAlone() {
    long job = RecurringJob.keyOf("ann", "report");
    Holds placed =
        Holds.NONE.with(
            new Hold(job, job, "ann", "report", "hadoop2", Hold.Cause.OPERATOR, "a", 99, "bob"));
    Holds holds = placed;
    for (String run : "2+ 3L 2L 2x 2x".split(" ")) {
      holds = see(run("ann", "report", run).build(), holds);
    }

    assertThat(holds).isSameAs(placed);
  }

  @Test
  void jobsThatRunOnceDoNotPushOutOneThatRecurs() {
    JobHistories histories = new JobHistories();
    JobHistory history = JobHistory.after(null, run("ann", "report", "2+").build());
    histories.put(-1, history);
    histories.put(-1, history);

    for (long job = 0; job <= JobHistories.CAPACITY; job++) {
      histories.put(job, history);
    }

    assertThat(histories.get(-1)).isNotNull();
    assertThat(histories.get(0)).isNull();
    assertThat(histories.get(1)).isNotNull();
  }

  private Holds see(ApplicationRecord run, Holds before) {
    Holds after = guard.review(List.of(run), before);
    guard.learn(run);
    return after;
  }

  private void restart() throws IOException {
    var bytes = new ByteArrayOutputStream();
    guard.writeTo(new DataOutputStream(bytes));
    guard = Guard.readFrom(new DataInputStream(new ByteArrayInputStream(bytes.toByteArray())));
  }

  private ApplicationRecord.Builder run(String user, String name, String run) {
    char end = run.charAt(1);
    return ApplicationRecord.builder()
        .set(RecordColumn.APPLICATION, "application_1_" + ++time)
        .set(RecordColumn.USER_NAME, user)
        .set(RecordColumn.NAME, name)
        .set(RecordColumn.JOB, RecurringJob.format(RecurringJob.keyOf(user, name)))
        .set(RecordColumn.RUNTIME, "hadoop" + run.charAt(0))
        .set(RecordColumn.HADOOP, run.charAt(0) == '2' ? "2.7.3" : "3.3.6")
        .set(RecordColumn.BASIS, Basis.POLICY)
        .set(RecordColumn.FINISHED_MS, time)
        .set(
            RecordColumn.RESULT,
            end == '+' ? Result.SUCCEEDED : end == 'k' ? Result.KILLED : Result.FAILED)
        .cause(
            new FailureCause(
                end == 'L' ? "java.lang.NoSuchMethodError" : "java.io.IOException", "any"));
  }
}
