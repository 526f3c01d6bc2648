package dev.crossfade.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.apache.commons.codec.digest.MurmurHash3;

/**
 * Compares two outputs as bags of records, in fixed memory. One pass adds each record's hash to one
 * of 65,536 sums, and subtracts the other side's. If any sum is left, a second pass keeps the
 * records of a few such buckets, to show examples.
 */
public final class OutputComparison {
  private static final int BUCKETS = 1 << 16;
  private static final int EXAMPLES = 5;
  private static final int EXAMPLE_BYTES = 160;

  /** Enough for one bucket of ten billion records. */
  private static final int MAX_KEPT = 200_000;

  public final String output;
  public final long leaderRecords;
  public final long shadowRecords;

  /** Two differences can share a bucket. */
  public final int differAtLeast;

  public final boolean byRecord;
  public final List<String> onlyInLeader = new ArrayList<>();
  public final List<String> onlyInShadow = new ArrayList<>();

  OutputComparison(String name, Output leader, Output shadow) throws IOException {
    Sums sums = new Sums();
    this.output = name;
    this.leaderRecords = sums.add(leader, 1);
    this.shadowRecords = sums.add(shadow, -1);
    this.byRecord = sums.byRecord;
    int[] differing =
        IntStream.range(0, BUCKETS).filter(bucket -> sums.byBucket.get(bucket) != 0).toArray();
    this.differAtLeast = differing.length;
    if (differing.length > 0 && byRecord) {
      long perBucket = Math.max(leaderRecords, shadowRecords) / BUCKETS + 1;
      long affordable = Math.max(1, Math.min(4L * EXAMPLES, MAX_KEPT / 2 / perBucket));
      BitSet chosen = new BitSet(BUCKETS);
      IntStream.of(differing).limit(affordable).forEach(chosen::set);
      findExamples(leader, shadow, chosen);
    }
  }

  private void findExamples(Output leader, Output shadow, BitSet buckets) throws IOException {
    Map<Long, Example> kept = new ConcurrentHashMap<>();
    keep(leader, 1, buckets, kept);
    keep(shadow, -1, buckets, kept);
    // Once records were passed over, those that were kept prove nothing.
    if (kept.size() < MAX_KEPT) {
      for (Example example : kept.values()) {
        long surplus = example.surplus.sum();
        List<String> side = surplus > 0 ? onlyInLeader : onlyInShadow;
        if (surplus != 0 && side.size() < EXAMPLES) {
          side.add(example.text);
        }
      }
    }
  }

  private static void keep(Output output, int sign, BitSet buckets, Map<Long, Example> kept)
      throws IOException {
    output.read(
        (set, bytes, length) -> {
          long[] hash = hash(set, bytes, length);
          if (buckets.get(bucketOf(hash)) && kept.size() < MAX_KEPT) {
            kept.computeIfAbsent(hash[1], first -> new Example(set, bytes, length))
                .surplus
                .add(sign);
          }
        });
  }

  private static long[] hash(String set, byte[] bytes, int length) {
    return MurmurHash3.hash128x64(bytes, 0, length, set.hashCode());
  }

  private static int bucketOf(long[] hash) {
    return (int) (hash[0] & (BUCKETS - 1));
  }

  boolean isSame() {
    return differAtLeast == 0 && leaderRecords == shadowRecords;
  }

  private static final class Sums {
    final AtomicLongArray byBucket = new AtomicLongArray(BUCKETS);
    boolean byRecord = true;

    /** Returns the number of records. */
    long add(Output output, int sign) throws IOException {
      LongAdder records = new LongAdder();
      byRecord &=
          output.read(
              (set, bytes, length) -> {
                long[] hash = hash(set, bytes, length);
                byBucket.addAndGet(bucketOf(hash), sign * (hash[1] | 1));
                records.increment();
              });
      return records.sum();
    }
  }

  private static final class Example {
    final String text;
    final LongAdder surplus = new LongAdder();

    Example(String set, byte[] bytes, int length) {
      text =
          (set.isEmpty() ? "" : set + ": ")
              + new String(bytes, 0, Math.min(length, EXAMPLE_BYTES), UTF_8)
              + (length > EXAMPLE_BYTES ? "..." : "");
    }
  }
}
