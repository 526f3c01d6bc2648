package dev.crossfade.jobs.history;

import static java.util.stream.Collectors.toList;

import java.io.Closeable;
import java.io.IOException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Sums the records by job, however many jobs there are. The scan only spreads the runs over
 * partitions by their job's key. Each partition is then summed by itself, which also keeps its jobs
 * in the processor's cache. One with too many jobs is partitioned again.
 */
public final class RecurringJobs implements RecordSum, Closeable {
  private static final int PARTITION_BITS = 8;
  private static final int PARTITIONS = 1 << PARTITION_BITS;
  private static final int MAX_JOBS_OF_PARTITION = 30_000;
  private static final int THREADS = 2;

  private final long split;
  private final int capacity;
  private final SpillFile file = new SpillFile();

  private final Map<Thread, Partitions> byThread = new ConcurrentHashMap<>();

  public RecurringJobs() {
    this(Instant.EPOCH);
  }

  /** Sums each job's {@linkplain JobSummary#earlier runs before this time} apart. */
  public RecurringJobs(Instant split) {
    this(split.toEpochMilli(), MAX_JOBS_OF_PARTITION);
  }

  RecurringJobs(long split, int capacity) {
    this.split = split;
    this.capacity = capacity;
  }

  @Override
  public Part newPart() {
    Partitions own = byThread.computeIfAbsent(Thread.currentThread(), first -> new Partitions(0));
    return (run, line) -> own.add(run, line::toBytes);
  }

  /** After the scan, hands over the jobs one at a time, in no order and from any thread. */
  public void forEach(Consumer<JobSummary> action) throws IOException {
    List<Integer> numbers = IntStream.range(0, PARTITIONS).boxed().collect(toList());
    new Workers<>(numbers, number -> sum(byThread.values(), number, 0, action)).run(THREADS);
  }

  private boolean sum(
      Collection<Partitions> sources, int number, int level, Consumer<JobSummary> action)
      throws IOException {
    Map<Long, JobSummary> jobs = new HashMap<>();
    Partitions rest = new Partitions(level + 1);
    for (Partitions source : sources) {
      source.runs[number].drain(
          (run, line) -> {
            JobSummary job = jobs.get(run.job);
            if (job == null && jobs.size() < capacity) {
              job = new JobSummary(run.job, split);
              jobs.put(run.job, job);
            }
            if (job == null) {
              rest.add(run, line);
            } else {
              job.add(run, line);
            }
          });
    }
    synchronized (this) {
      jobs.values().forEach(action);
    }
    jobs.clear();
    for (int i = 0; i < PARTITIONS; i++) {
      if (!rest.runs[i].isEmpty()) {
        sum(Collections.singleton(rest), i, level + 1, action);
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private final class Partitions {
    final SpilledRuns[] runs = new SpilledRuns[PARTITIONS];
    private final int shift;

    /** Each level is partitioned by other bits of the key. */
    Partitions(int level) {
      shift = Long.SIZE - PARTITION_BITS * (level + 1);
      Arrays.setAll(runs, i -> new SpilledRuns(file));
    }

    void add(Run run, Supplier<byte[]> line) {
      runs[(int) (run.job >>> shift) & (PARTITIONS - 1)].add(run, line);
    }
  }
}
