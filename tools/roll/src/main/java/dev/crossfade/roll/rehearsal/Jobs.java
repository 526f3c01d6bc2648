package dev.crossfade.roll.rehearsal;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.sandbox.jobs.PairedWordCount;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.apache.hadoop.util.functional.FutureIO;
import org.jspecify.annotations.Nullable;

/** A rehearsal's jobs, and their outcomes. One runs at a time. */
final class Jobs {
  private final RehearsalCluster stage;
  private final Consumer<String> progress;
  private final List<Outcome> outcomes = new CopyOnWriteArrayList<>();
  private @Nullable Ending pending;
  private volatile boolean submitting;

  private interface Ending {
    void finish() throws IOException;
  }

  Jobs(RehearsalCluster stage, Consumer<String> progress) {
    this.stage = stage;
    this.progress = progress;
  }

  static String[] ordinary() {
    return new String[] {"-D" + PairedWordCount.ORDINARY + "=true"};
  }

  void run(
      String title, Class<?> program, Distribution client, Distribution expected, String... options)
      throws IOException {
    record(title, WordCountRun.submitHeld(stage.sandbox, program, client, options), expected);
  }

  /** Runs an old client's job that cannot work on the new Hadoop, and must be moved there. */
  void runToBreak(String title, Class<?> program, String... options) throws IOException {
    record(
        WordCountRun.submitHeld(stage.sandbox, program, stage.older, options).finishBroken(title));
  }

  /** Returns once a map runs on each node. They wait for {@link #release}. */
  void hold(String title, Distribution client) throws IOException {
    WordCountRun job = WordCountRun.submitHeld(stage.sandbox, PairedWordCount.class, client);
    job.awaitFirstMaps();
    pending = () -> record(title, job, client);
  }

  /** Runs the old client's jobs, one after the other, until {@link #release}. */
  void keepSubmitting(String title) {
    submitting = true;
    FutureTask<Boolean> stream =
        new FutureTask<>(
            () -> {
              while (submitting) {
                run(title, PairedWordCount.class, stage.older, stage.older, ordinary());
              }
              return true;
            });
    new Thread(stream, "rehearsal-jobs").start();
    pending =
        () -> {
          submitting = false;
          FutureIO.awaitFuture(stream);
        };
  }

  void release() throws IOException {
    if (pending != null) {
      pending.finish();
      pending = null;
    }
  }

  private void record(String title, WordCountRun job, Distribution expected) throws IOException {
    record(job.finish(title, stage.plugin.map(present -> expected)));
  }

  private void record(Outcome outcome) {
    outcomes.add(outcome);
    String result = outcome.plannedFailure.map(cause -> "failed as planned: " + cause).orElse("ok");
    progress.accept(
        String.format(
            "  %s, from a %s client: %s",
            outcome.job, outcome.client, outcome.passed() ? result : "FAILED: " + outcome.fault()));
  }

  List<Outcome> outcomes() {
    return outcomes;
  }
}
