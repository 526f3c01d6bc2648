package dev.crossfade.compare;

import dev.crossfade.cluster.message.UsageException;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/**
 * Runs a job as leader and then as shadow, and compares the two. It only ever reads the leader's
 * output.
 */
final class Comparison {
  private static final FsPermission PRIVATE = FsPermission.createImmutable((short) 0700);

  private final Configuration conf;
  private final Runner runner;
  private final Criteria criteria;
  private final ShadowPlan plan;
  private final JobResult result;
  private final Consumer<String> progress;

  Comparison(
      Configuration conf,
      Runner runner,
      Criteria criteria,
      ShadowPlan plan,
      Consumer<String> progress) {
    this.conf = conf;
    this.runner = runner;
    this.criteria = criteria;
    this.plan = plan;
    this.result = new JobResult(plan.job.name);
    this.progress = progress;
  }

  /** A failure is this job's verdict, so that a batch goes on. */
  JobResult run(RuntimeChoice runtimes) {
    try {
      progress.accept(
          runtimes.followsPolicy
              ? "the leader runs on its usual runtime"
              : "the leader runs on " + runtimes.leader);
      Run leader = runner.runLeader(plan, runtimes.leader, runtimes.followsPolicy);
      result.leader = leader;
      if (leader.failure().isPresent()) {
        result.record(
            Verdict.LEADER_FAILED, "The leader " + leader.failure().get() + ". No shadow ran.");
      } else if (plan.job.leaderOnly) {
        result.verdict = Verdict.LEADER_ONLY;
      } else if (leader.runtimeProblem().isPresent()) {
        result.record(
            Verdict.INCONCLUSIVE,
            "The leader " + leader.runtimeProblem().get() + ". No shadow ran.");
      } else if (runtimes.shadowFor(leader.runtime).equals(leader.runtime)) {
        result.record(
            Verdict.INCONCLUSIVE,
            "The job already runs on " + leader.runtime + ", the shadow's runtime. No shadow ran.");
      } else {
        runShadow(leader, runtimes.shadowFor(leader.runtime));
      }
    } catch (IOException | CrossfadeException | UsageException e) {
      result.record(
          Verdict.INCONCLUSIVE,
          e instanceof IOException ? Printable.withoutTrace(e) : e.getMessage() + ".");
    }
    return result;
  }

  private void runShadow(Run leader, String runtime) throws IOException {
    Map<Redirect, Output> outputs = new LinkedHashMap<>();
    for (Redirect redirect : plan.redirects) {
      outputs.put(redirect, leadersOutput(redirect));
    }
    try {
      for (Redirect redirect : plan.redirects) {
        prepareScratch(redirect);
      }
      progress.accept("the shadow runs on " + runtime);
      Run shadow = runner.shadow(plan, runtime, criteria.shadowLimit(leader));
      result.shadow = shadow;
      compareRuns(leader, shadow, outputs);
    } finally {
      for (Redirect redirect : plan.redirects) {
        cleanUp(redirect.scratch);
      }
    }
  }

  private Output leadersOutput(Redirect redirect) throws IOException {
    Output output = new Output(redirect.output, conf);
    if (output.isEmpty()) {
      throw new CrossfadeException(
          "No shadow ran, as the leader wrote no file to " + redirect.output);
    }
    return output;
  }

  /** The shadow's copy of the data must be no more exposed than the leader's. */
  private void prepareScratch(Redirect redirect) throws IOException {
    // The leader may have made a zone.
    redirect.requireEqualEncryption();
    Path directory = redirect.scratch.getParent();
    FileSystem files = directory.getFileSystem(conf);
    files.mkdirs(directory.getParent());
    FileSystem.mkdirs(files, directory, PRIVATE);
  }

  private void compareRuns(Run leader, Run shadow, Map<Redirect, Output> outputs)
      throws IOException {
    for (Map.Entry<Redirect, Output> output : outputs.entrySet()) {
      if (output.getValue().hasChanged()) {
        result.record(
            Verdict.LEADER_CHANGED,
            output.getKey().output
                + " changed while the shadow ran. If the job knows that path by itself, the shadow"
                + " did it: run the leader again.");
      }
    }
    shadow
        .failure()
        .ifPresent(failure -> result.record(Verdict.SHADOW_FAILED, "The shadow " + failure + "."));
    if (result.verdict == Verdict.MATCHED) {
      shadow
          .runtimeProblem()
          .ifPresent(problem -> result.record(Verdict.INCONCLUSIVE, "The shadow " + problem + "."));
    }
    if (result.verdict != Verdict.MATCHED) {
      return;
    }
    progress.accept("comparing");
    for (Map.Entry<Redirect, Output> output : outputs.entrySet()) {
      Redirect redirect = output.getKey();
      recordOutputs(
          new OutputComparison(
              redirect.output.toString(), output.getValue(), new Output(redirect.scratch, conf)));
    }
    compareCounters(leader, shadow);
    if (criteria.isTooSlow(leader, shadow)) {
      result.record(Verdict.SLOWER, "The shadow took longer than --max-slowdown allows.");
    }
  }

  private void recordOutputs(OutputComparison outputs) {
    result.outputs.add(outputs);
    if (!outputs.isSame()) {
      result.record(
          outputs.byRecord ? Verdict.DIFFERENT : Verdict.INCONCLUSIVE,
          outputs.byRecord
              ? "Records that differ: at least "
                  + Math.max(
                      outputs.differAtLeast,
                      Math.abs(outputs.leaderRecords - outputs.shadowRecords))
                  + "."
              : "The bytes differ, in a format that is neither text nor SequenceFile. The records"
                  + " may be the same.");
    }
  }

  private void compareCounters(Run leader, Run shadow) {
    Map<String, Long> ofLeader;
    Map<String, Long> ofShadow;
    try {
      ofLeader = JobCounters.of(leader, conf);
      ofShadow = JobCounters.of(shadow, conf);
    } catch (IOException e) {
      result.notes.add("Counters were not compared: " + Printable.withoutTrace(e));
      return;
    }
    Stream.concat(ofLeader.keySet().stream(), ofShadow.keySet().stream())
        .filter(criteria::counts)
        .forEach(
            name ->
                result.counters.put(
                    name,
                    Arrays.asList(
                        ofLeader.getOrDefault(name, 0L), ofShadow.getOrDefault(name, 0L))));
    result.counters.forEach(
        (name, values) -> {
          if (!values.get(0).equals(values.get(1))) {
            result.record(
                Verdict.DIFFERENT,
                String.format(
                    "The counter %s is %d on the leader and %d on the shadow.",
                    name, values.get(0), values.get(1)));
          }
        });
  }

  private void cleanUp(Path scratch) throws IOException {
    FileSystem files = scratch.getFileSystem(conf);
    if (result.verdict != Verdict.MATCHED && files.exists(scratch)) {
      result.notes.add("The shadow's output is kept in " + scratch);
    } else {
      files.delete(scratch.getParent(), true);
    }
  }
}
