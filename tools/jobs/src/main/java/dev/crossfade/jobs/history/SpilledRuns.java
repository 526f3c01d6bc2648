package dev.crossfade.jobs.history;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Supplier;

/** Runs that wait in their order: the last in memory, and any more in a {@link SpillFile}. */
final class SpilledRuns {
  private static final int CHUNK_BYTES = 32 << 10;
  private static final int SLOTS = 1 << 12;
  private static final byte[] NO_LINE = {};

  private final SpillFile file;
  private final List<String> runtimes = new ArrayList<>();

  /** The length of each chunk, by its position in the file. */
  private final Map<Long, Integer> chunks = new LinkedHashMap<>();

  private ByteBuffer chunk = ByteBuffer.wrap(NO_LINE);

  /**
   * Pairs of a job's key and the time of a run whose line was written. Only a job's latest line is
   * needed, so the lines of earlier runs can be left out.
   */
  private long[] written = {};

  SpilledRuns(SpillFile file) {
    this.file = file;
  }

  boolean isEmpty() {
    return written.length == 0;
  }

  void add(Run run, Supplier<byte[]> lines) {
    if (written.length == 0) {
      written = new long[2 * SLOTS];
    }
    int slot = 2 * ((int) run.job & (SLOTS - 1));
    byte[] line = NO_LINE;
    if (written[slot] != run.job || written[slot + 1] <= run.finished) {
      written[slot] = run.job;
      written[slot + 1] = run.finished;
      line = lines.get();
    }
    int length = Run.BYTES + Integer.BYTES + line.length;
    if (chunk.remaining() < length) {
      if (chunk.position() > 0) {
        chunks.put(file.append(chunk.array(), chunk.position()), chunk.position());
      }
      chunk =
          chunk.capacity() < length
              ? ByteBuffer.allocate(Math.max(CHUNK_BYTES, length))
              : ByteBuffer.wrap(chunk.array());
    }
    run.writeTo(chunk, runtimes);
    chunk.putInt(line.length).put(line);
  }

  /**
   * Hands the runs over, once. A run's line may be empty if a later run of its job has come before
   * it.
   */
  void drain(BiConsumer<Run, Supplier<byte[]>> action) throws IOException {
    written = new long[0];
    for (Map.Entry<Long, Integer> stored : chunks.entrySet()) {
      forEachIn(ByteBuffer.wrap(file.read(stored.getKey(), stored.getValue())), action);
    }
    forEachIn(ByteBuffer.wrap(chunk.array(), 0, chunk.position()), action);
    chunk = ByteBuffer.wrap(NO_LINE);
  }

  private void forEachIn(ByteBuffer in, BiConsumer<Run, Supplier<byte[]>> action) {
    while (in.hasRemaining()) {
      Run run = new Run(in, runtimes);
      int length = in.getInt();
      byte[] line = length == 0 ? NO_LINE : new byte[length];
      in.get(line);
      action.accept(run, () -> line);
    }
  }
}
