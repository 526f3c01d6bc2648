package dev.crossfade.selector.guard;

import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.Result;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Holds a job that the policy has moved, and that now fails where it used to pass. It is a function
 * of the records alone, so every node that has read the same records comes to the same holds.
 */
public final class Guard {
  /** After this many passes a job has moved, and only a linkage error still sends it back. */
  static final int PASSES_TO_SETTLE = 10;

  /** Far above real use. They keep one user from filling the holds, and the nodes' memory. */
  static final int MAX_HOLDS = 20_000;

  static final int MAX_HOLDS_OF_USER = 5_000;

  private final JobHistories histories = new JobHistories();

  /** The Hadoop that each runtime had in its last record. */
  private final Map<String, HadoopVersion> versions = new TreeMap<>();

  /**
   * Returns the holds as they should be after these runs, or the same object. It learns nothing
   * from them, so that the holds can be stored before the records are.
   */
  public Holds review(List<ApplicationRecord> runs, Holds before) {
    Map<Long, JobHistory> changed = new HashMap<>();
    Map<String, HadoopVersion> known = new HashMap<>(versions);
    Holds holds = before;
    for (ApplicationRecord run : runs) {
      if (!counts(run)) {
        continue;
      }
      noteVersion(run, known);
      long job = run.job();
      JobHistory history = JobHistory.after(changed.getOrDefault(job, histories.get(job)), run);
      changed.put(job, history);
      if (run.result() == Result.FAILED) {
        holds = releaseIfNoHelp(run, history, holds);
        Optional<Hold> hold = holdFor(run, history, known);
        holds = hold.isPresent() ? add(hold.get(), holds) : holds;
      } else {
        holds = releaseIfBadLuck(run, history, holds);
      }
    }
    return holds;
  }

  public void learn(ApplicationRecord run) {
    if (counts(run)) {
      noteVersion(run, versions);
      histories.put(run.job(), JobHistory.after(histories.get(run.job()), run));
    }
  }

  private static boolean counts(ApplicationRecord run) {
    return !run.runtime().isEmpty()
        && (run.result() == Result.SUCCEEDED || run.result() == Result.FAILED);
  }

  private static void noteVersion(ApplicationRecord run, Map<String, HadoopVersion> versions) {
    String version = run.get(RecordColumn.HADOOP);
    if (!String.valueOf(versions.get(run.runtime())).equals(version)) {
      HadoopVersion.tryParse(version).ifPresent(parsed -> versions.put(run.runtime(), parsed));
    }
  }

  /**
   * A job that has not passed since it was held, and fails in the same way, fails on both sides.
   */
  private static Holds releaseIfNoHelp(ApplicationRecord run, JobHistory history, Holds holds) {
    Holds remaining = holds;
    for (Hold hold : holds.moving(run.user(), run.job())) {
      if (hold.job == run.job()
          && hold.runtime.equals(history.runtime)
          && history.lastPass < hold.time
          && failsBy(hold.cause, history)) {
        remaining = remaining.without(hold::equals);
      }
    }
    return remaining;
  }

  /**
   * A job that had passed on the new runtime gets one more run there, once it passes again. A third
   * failure in a row then holds it for good.
   */
  private static Holds releaseIfBadLuck(ApplicationRecord run, JobHistory history, Holds holds) {
    JobHistory left = history.earlier;
    if (left == null || left.passes == 0 || left.failuresInARow != 2) {
      return holds;
    }
    return holds
        .on(run.user(), run.job())
        .filter(hold -> hold.cause == Hold.Cause.REPEATED && hold.runtime.equals(history.runtime))
        .map(hold -> holds.without(hold::equals))
        .orElse(holds);
  }

  private static Optional<Hold> holdFor(
      ApplicationRecord run, JobHistory history, Map<String, HadoopVersion> versions) {
    Hold.Cause cause = history.unlinked ? Hold.Cause.LINKAGE : Hold.Cause.REPEATED;
    if (run.basis() != Basis.POLICY
        || !failsBy(cause, history)
        || (cause == Hold.Cause.REPEATED && history.passes >= PASSES_TO_SETTLE)) {
      return Optional.empty();
    }
    HadoopVersion failing = versions.get(history.runtime);
    for (JobHistory old = history.earlier; old != null; old = old.earlier) {
      HadoopVersion version = versions.get(old.runtime);
      boolean notNewer = version != null && failing != null && version.compareTo(failing) <= 0;
      if (notNewer && old.passes > 0 && !failsBy(cause, old)) {
        return Optional.of(holdOn(old.runtime, cause, run));
      }
    }
    return Optional.empty();
  }

  private static boolean failsBy(Hold.Cause cause, JobHistory history) {
    return (cause == Hold.Cause.LINKAGE && history.unlinked)
        || (cause == Hold.Cause.REPEATED && history.failuresInARow >= 2);
  }

  private static Hold holdOn(String runtime, Hold.Cause cause, ApplicationRecord run) {
    return new Hold(
        run.job(),
        run.workflow(),
        run.user(),
        RecurringJob.nameOf(run.get(RecordColumn.NAME)),
        runtime,
        cause,
        run.application(),
        run.finished(),
        "");
  }

  /** Runs that began before the hold go on failing, and must not replace it. */
  private static Holds add(Hold hold, Holds holds) {
    boolean present =
        holds.moving(hold.user, hold.job).stream()
            .anyMatch(
                other ->
                    other.job == hold.job
                        && other.workflow == hold.workflow
                        && (other.runtime.equals(hold.runtime)
                            || other.cause == Hold.Cause.OPERATOR));
    if (present
        || holds.all().size() >= MAX_HOLDS
        || holds.all().stream().filter(other -> other.user.equals(hold.user)).count()
            >= MAX_HOLDS_OF_USER) {
      return holds;
    }
    return holds.with(hold);
  }

  public void writeTo(DataOutput out) throws IOException {
    out.writeInt(versions.size());
    for (Map.Entry<String, HadoopVersion> runtime : versions.entrySet()) {
      out.writeUTF(runtime.getKey());
      out.writeUTF(runtime.getValue().toString());
    }
    histories.writeTo(out);
  }

  public static Guard readFrom(DataInput in) throws IOException {
    Guard guard = new Guard();
    for (int left = in.readInt(); left > 0; left--) {
      guard.versions.put(in.readUTF(), HadoopVersion.of(in.readUTF()));
    }
    guard.histories.readFrom(in);
    return guard;
  }
}
