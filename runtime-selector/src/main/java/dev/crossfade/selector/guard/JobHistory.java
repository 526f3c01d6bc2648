package dev.crossfade.selector.guard;

import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.Result;
import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How a job has fared on the runtime of its last run, and on those before. It is immutable. */
final class JobHistory {
  private static final int MAX_RUNTIMES = 3;

  final String runtime;

  /** When its last successful run there finished, or 0. */
  final long lastPass;

  /** Both counts stop at 127. */
  final byte passes;

  final byte failuresInARow;

  /** Whether its last run there failed with a linkage error or a missing class. */
  final boolean unlinked;

  final @Nullable JobHistory earlier;

  private JobHistory(
      String runtime,
      long lastPass,
      int passes,
      int failuresInARow,
      boolean unlinked,
      @Nullable JobHistory earlier) {
    this.runtime = runtime.intern();
    this.lastPass = lastPass;
    this.passes = (byte) Math.min(passes, Byte.MAX_VALUE);
    this.failuresInARow = (byte) Math.min(failuresInARow, Byte.MAX_VALUE);
    this.unlinked = unlinked;
    this.earlier = earlier;
  }

  /** The history after a run that has succeeded or failed. */
  static JobHistory after(@Nullable JobHistory before, ApplicationRecord run) {
    String runtime = run.runtime();
    JobHistory there = before;
    while (there != null && !there.runtime.equals(runtime)) {
      there = there.earlier;
    }
    if (there == null) {
      there = new JobHistory(runtime, 0, 0, 0, false, null);
    }
    JobHistory others = without(before, runtime, MAX_RUNTIMES - 1);
    if (run.result() == Result.SUCCEEDED) {
      return new JobHistory(runtime, run.finished(), there.passes + 1, 0, false, others);
    }
    boolean unlinked = run.cause().filter(FailureCause::suggestsRuntime).isPresent();
    return new JobHistory(
        runtime, there.lastPass, there.passes, there.failuresInARow + 1, unlinked, others);
  }

  private static @Nullable JobHistory without(
      @Nullable JobHistory history, String runtime, int limit) {
    if (history == null || limit == 0) {
      return null;
    }
    if (history.runtime.equals(runtime)) {
      return without(history.earlier, runtime, limit);
    }
    return new JobHistory(
        history.runtime,
        history.lastPass,
        history.passes,
        history.failuresInARow,
        history.unlinked,
        without(history.earlier, runtime, limit - 1));
  }

  void writeTo(DataOutput out) throws IOException {
    out.writeUTF(runtime);
    out.writeLong(lastPass);
    out.writeByte(passes);
    out.writeByte(failuresInARow);
    out.writeBoolean(unlinked);
    out.writeBoolean(earlier != null);
    if (earlier != null) {
      earlier.writeTo(out);
    }
  }

  static JobHistory readFrom(DataInput in) throws IOException {
    return new JobHistory(
        in.readUTF(),
        in.readLong(),
        in.readByte(),
        in.readByte(),
        in.readBoolean(),
        in.readBoolean() ? readFrom(in) : null);
  }
}
