package dev.crossfade.selector.guard;

import java.io.DataInput;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The histories of the jobs that ran last, in bounded memory. Jobs that ran only once have their
 * own half, so that ad hoc queries cannot push out a monthly report.
 */
final class JobHistories {
  static final int CAPACITY = 200_000;

  private final Map<Long, JobHistory> ranOnce = new LinkedHashMap<>();
  private final Map<Long, JobHistory> recurring = new LinkedHashMap<>();

  @Nullable JobHistory get(long job) {
    JobHistory history = recurring.get(job);
    return history == null ? ranOnce.get(job) : history;
  }

  void put(long job, JobHistory history) {
    boolean known = recurring.remove(job) != null || ranOnce.remove(job) != null;
    Map<Long, JobHistory> half = known ? recurring : ranOnce;
    half.put(job, history);
    if (half.size() > CAPACITY) {
      half.remove(half.keySet().iterator().next());
    }
  }

  void writeTo(DataOutput out) throws IOException {
    for (Map<Long, JobHistory> half : Arrays.asList(ranOnce, recurring)) {
      out.writeInt(half.size());
      for (Map.Entry<Long, JobHistory> job : half.entrySet()) {
        out.writeLong(job.getKey());
        job.getValue().writeTo(out);
      }
    }
  }

  void readFrom(DataInput in) throws IOException {
    for (Map<Long, JobHistory> half : Arrays.asList(ranOnce, recurring)) {
      for (int left = in.readInt(); left > 0; left--) {
        half.put(in.readLong(), JobHistory.readFrom(in));
      }
    }
  }
}
