package dev.crossfade.jobs.history;

import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.record.Result;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The part of a record that gets summed. */
public final class Run {
  /** What {@link #writeTo} writes. */
  static final int BYTES = 6 * Long.BYTES + Integer.BYTES + 4;

  private static final Result[] RESULTS = Result.values();
  private static final Basis[] BASES = Basis.values();
  private static final Map<String, Result> RESULT_NAMES = byName(RESULTS);
  private static final Map<String, Basis> BASIS_NAMES = byName(BASES);

  public final long job;
  public final long workflow;

  /** Empty if none of its containers reached a node with the plugin. */
  public final String runtime;

  public final boolean onHadoop3;
  public final Basis basis;
  public final Result result;

  /** Whether it failed with a linkage error or a missing class. */
  final boolean unlinked;

  /** In epoch milliseconds. */
  public final long finished;

  final long millis;
  final long mbSeconds;
  final long vcoreSeconds;

  public Run(RecordLine line) throws IOException {
    job = line.key(RecordColumn.JOB);
    workflow = line.isEmpty(RecordColumn.WORKFLOW) ? job : line.key(RecordColumn.WORKFLOW);
    runtime = line.commonText(RecordColumn.RUNTIME);
    onHadoop3 = line.commonText(RecordColumn.HADOOP).startsWith("3.");
    basis = BASIS_NAMES.getOrDefault(line.commonText(RecordColumn.BASIS), Basis.UNKNOWN);
    result = RESULT_NAMES.getOrDefault(line.commonText(RecordColumn.RESULT), Result.ENDED);
    unlinked =
        result == Result.FAILED
            && new FailureCause(line.commonText(RecordColumn.CAUSE_CLASS), "").suggestsRuntime();
    finished = line.number(RecordColumn.FINISHED_MS);
    millis = line.number(RecordColumn.DURATION_MS);
    mbSeconds = line.number(RecordColumn.MB_SECONDS);
    vcoreSeconds = line.number(RecordColumn.VCORE_SECONDS);
  }

  /** Reads what {@link #writeTo} has written with the same list. */
  Run(ByteBuffer in, List<String> runtimes) {
    job = in.getLong();
    workflow = in.getLong();
    runtime = runtimes.get(in.getInt());
    onHadoop3 = in.get() != 0;
    basis = BASES[in.get()];
    result = RESULTS[in.get()];
    unlinked = in.get() != 0;
    finished = in.getLong();
    millis = in.getLong();
    mbSeconds = in.getLong();
    vcoreSeconds = in.getLong();
  }

  /** When it was submitted, in epoch milliseconds. */
  public long started() {
    return finished - millis;
  }

  /** Adds the runtime to the list, if it is not there. */
  @SuppressWarnings("EnumOrdinal") // Only this JVM reads it.
  void writeTo(ByteBuffer out, List<String> runtimes) {
    int index = runtimes.indexOf(runtime);
    if (index < 0) {
      index = runtimes.size();
      runtimes.add(runtime);
    }
    out.putLong(job)
        .putLong(workflow)
        .putInt(index)
        .put((byte) (onHadoop3 ? 1 : 0))
        .put((byte) basis.ordinal())
        .put((byte) result.ordinal())
        .put((byte) (unlinked ? 1 : 0))
        .putLong(finished)
        .putLong(millis)
        .putLong(mbSeconds)
        .putLong(vcoreSeconds);
  }

  private static <T> Map<String, T> byName(T[] values) {
    Map<String, T> names = new HashMap<>();
    Arrays.stream(values).forEach(value -> names.put(value.toString(), value));
    return names;
  }
}
