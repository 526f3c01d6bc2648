package dev.crossfade.jobs.history;

import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.Hold;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import java.util.Optional;
import java.util.function.Supplier;

/** The recorded runs of one {@linkplain RecurringJob recurring job}. */
public final class JobSummary {
  private static final byte[] NO_LINE = {};

  private final long key;
  private final long split;
  private final RuntimeCounts counts = new RuntimeCounts();
  private final RuntimeCounts earlier = new RuntimeCounts();
  private long runs;
  private long lastFinished = -1;
  private long workflow;
  private Basis lastBasis = Basis.UNKNOWN;
  private byte[] lastLine = NO_LINE;

  /** Runs that finished before {@code split}, in epoch milliseconds, are summed apart. */
  public JobSummary(long key, long split) {
    this.key = key;
    this.split = split;
  }

  /** {@code line} gives {@link RecordLine#toBytes}. It is asked only for the latest run so far. */
  public void add(Run run, Supplier<byte[]> line) {
    runs++;
    (run.finished < split ? earlier : counts).add(run);
    if (run.finished > lastFinished) {
      lastFinished = run.finished;
      workflow = run.workflow;
      lastBasis = run.basis;
      lastLine = line.get();
    }
  }

  public long key() {
    return key;
  }

  /** The key of the first job of its last run's workflow, which is its own if it ran alone. */
  public long workflow() {
    return workflow;
  }

  public long runs() {
    return runs;
  }

  /** All its runs, or those from the split on. */
  public RuntimeCounts counts() {
    return counts;
  }

  /** Its runs before the split. */
  public RuntimeCounts earlier() {
    return earlier;
  }

  public Counts total() {
    return counts.total();
  }

  /** In epoch milliseconds. */
  public long lastFinished() {
    return lastFinished;
  }

  /** What decided its last run's runtime. */
  public Basis lastBasis() {
    return lastBasis;
  }

  /** Decodes it anew at each call. */
  public ApplicationRecord lastRun() {
    return RecordLine.of(lastLine).record();
  }

  public String user() {
    return ofLastRun(RecordColumn.USER_NAME);
  }

  /** That of its last run. */
  public String queue() {
    return ofLastRun(RecordColumn.QUEUE);
  }

  /** The name that stands for all its runs. */
  public String name() {
    return RecurringJob.nameOf(ofLastRun(RecordColumn.NAME));
  }

  private String ofLastRun(RecordColumn column) {
    return RecordLine.textOf(lastLine, column);
  }

  /** Its own hold, or else one that moves its workflow. */
  public Optional<Hold> holdIn(Holds holds) {
    if (holds.all().isEmpty()) {
      return Optional.empty();
    }
    String user = user();
    Optional<Hold> own = holds.on(user, key);
    return own.isPresent() ? own : holds.moving(user, workflow).stream().findFirst();
  }
}
