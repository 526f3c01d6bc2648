package dev.crossfade.jobs.history;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Sums the records by job, however many jobs there are. As in a hybrid hash join, the jobs are
 * spread over partitions. Each sums its first jobs in memory, and writes the runs of all others to
 * a temporary file, to be summed when its turn comes.
 */
public final class RecurringJobs implements RecordSum, Closeable {
  private static final int PARTITION_BITS = 8;
  private static final int JOBS_IN_MEMORY_PER_PARTITION = 256;

  private final long split;
  private final int capacity;

  /** Each level is partitioned by other bits of the key. */
  private final int level;

  private final Partition[] partitions = new Partition[1 << PARTITION_BITS];
  private final SpillFile file = new SpillFile();

  public RecurringJobs() {
    this(Instant.EPOCH);
  }

  /** Sums each job's {@linkplain JobSummary#earlier runs before this time} apart. */
  public RecurringJobs(Instant split) {
    this(split.toEpochMilli(), JOBS_IN_MEMORY_PER_PARTITION, 0);
  }

  RecurringJobs(long split, int capacity, int level) {
    this.split = split;
    this.capacity = capacity;
    this.level = level;
    Arrays.setAll(partitions, i -> new Partition());
  }

  @Override
  public Part newPart() {
    return (run, line) -> {
      Partition partition = partitionOf(run);
      synchronized (partition) {
        partition.add(run, line::toBytes);
      }
    };
  }

  private Partition partitionOf(Run run) {
    long bits = run.job >>> (Long.SIZE - PARTITION_BITS * (level + 1));
    return partitions[(int) bits & (partitions.length - 1)];
  }

  /** After the scan, hands over each job in no particular order, and forgets it. */
  public void forEach(Consumer<JobSummary> action) throws IOException {
    for (int i = 0; i < partitions.length; i++) {
      Partition partition = partitions[i];
      partitions[i] = new Partition();
      partition.jobs.values().forEach(action);
      if (!partition.spilled.isEmpty()) {
        try (RecurringJobs rest = new RecurringJobs(split, capacity, level + 1)) {
          partition.spilled.forEach((run, line) -> rest.partitionOf(run).add(run, line));
          rest.forEach(action);
        }
      }
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private final class Partition {
    final Map<Long, JobSummary> jobs = new HashMap<>();
    final SpilledRuns spilled = new SpilledRuns(file);

    void add(Run run, Supplier<byte[]> line) {
      JobSummary job = jobs.get(run.job);
      if (job == null && jobs.size() < capacity) {
        job = new JobSummary(run.job, split);
        jobs.put(run.job, job);
      }
      if (job == null) {
        spilled.add(run, line);
      } else {
        job.add(run, line);
      }
    }
  }
}
