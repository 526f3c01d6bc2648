package dev.crossfade.jobs.status;

import dev.crossfade.jobs.history.Counts;
import dev.crossfade.jobs.history.RuntimeCounts;
import dev.crossfade.jobs.history.Target;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** How some finished runs divide between Hadoop 2 and Hadoop 3. A ratio of nothing is null. */
public final class Share {
  /** The runs on one of the two. */
  public static final class Side {
    public final long runs;
    public final long succeeded;
    public final long failed;
    public final long mbSeconds;
    public final long vcoreSeconds;

    /** Among those that succeeded or failed. */
    public final @Nullable Double failureRate;

    private Side(List<RuntimeCounts> all, boolean isNew) {
      Counts[] counts =
          all.stream()
              .map(one -> isNew ? one.on(Target.HADOOP_3) : one.off(Target.HADOOP_3))
              .toArray(Counts[]::new);
      runs = sum(counts, Counts::runs);
      succeeded = sum(counts, Counts::succeeded);
      failed = sum(counts, Counts::failed);
      mbSeconds = sum(counts, Counts::mbSeconds);
      vcoreSeconds = sum(counts, Counts::vcoreSeconds);
      failureRate = ratio(failed, succeeded);
    }

    private static long sum(Counts[] counts, ToLongFunction<Counts> figure) {
      return Arrays.stream(counts).mapToLong(figure).sum();
    }
  }

  /** The team, queue, day or class of exception. */
  public final String name;

  public final @Nullable Double runsMoved;
  public final @Nullable Double memoryMoved;
  public final @Nullable Double cpuMoved;
  public final Side hadoop3;
  public final Side hadoop2;

  /** They are on neither side, and in no ratio. */
  public final long runsWithoutRuntime;

  Share(String name, List<RuntimeCounts> counts) {
    this.name = name;
    hadoop3 = new Side(counts, true);
    hadoop2 = new Side(counts, false);
    runsMoved = ratio(hadoop3.runs, hadoop2.runs);
    memoryMoved = ratio(hadoop3.mbSeconds, hadoop2.mbSeconds);
    cpuMoved = ratio(hadoop3.vcoreSeconds, hadoop2.vcoreSeconds);
    runsWithoutRuntime = counts.stream().mapToLong(one -> one.total().runs()).sum() - runs();
  }

  /** Those with a known runtime. */
  public long runs() {
    return hadoop2.runs + hadoop3.runs;
  }

  private static @Nullable Double ratio(long part, long rest) {
    return part + rest == 0 ? null : (double) part / (part + rest);
  }
}
