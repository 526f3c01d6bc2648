package dev.crossfade.jobs.history;

/** A histogram of run times, which gives their median to within 2% in bounded memory. */
public final class Durations {
  /** A bucket is a float's exponent and the first five bits of its fraction. */
  private static final int DROPPED_BITS = 18;

  /** A few runs may agree by chance, so two that differ by a quarter are always counted in. */
  private static final int ASSUMED_RUNS = 2;

  private static final double ASSUMED_LOG_VARIANCE = 0.25 * 0.25;

  private static final int[] NONE = {};

  private int[] counts = NONE;
  private int firstBucket;
  private long size;

  void add(long millis) {
    add(Float.floatToRawIntBits((float) Math.max(1, millis)) >> DROPPED_BITS, 1);
  }

  void addAll(Durations other) {
    if (other.size > 0) {
      cover(other.firstBucket, other.firstBucket + other.counts.length);
      for (int i = 0; i < other.counts.length; i++) {
        add(other.firstBucket + i, other.counts[i]);
      }
    }
  }

  private void add(int bucket, int count) {
    cover(bucket, bucket + 1);
    counts[bucket - firstBucket] += count;
    size += count;
  }

  private void cover(int from, int to) {
    if (counts.length == 0) {
      firstBucket = from;
      counts = new int[to - from];
    } else if (from < firstBucket || to > firstBucket + counts.length) {
      int first = Math.min(from, firstBucket);
      int[] wider = new int[Math.max(to, firstBucket + counts.length) - first];
      System.arraycopy(counts, 0, wider, firstBucket - first, counts.length);
      counts = wider;
      firstBucket = first;
    }
  }

  public long size() {
    return size;
  }

  /** In milliseconds. There must be a run. */
  public double median() {
    return (millisAtRank((size - 1) / 2) + millisAtRank(size / 2)) / 2;
  }

  private double millisAtRank(long rank) {
    int i = 0;
    for (long seen = counts[0]; seen <= rank; seen += counts[i]) {
      i++;
    }
    return millisOf(i);
  }

  /**
   * How much chance moves the logarithm of a median: its variance is this, divided by the number of
   * runs. It is estimated from both sets of runs, of which neither may be empty.
   */
  public double noiseWith(Durations other) {
    double squares = logSquares() + other.logSquares() + ASSUMED_RUNS * ASSUMED_LOG_VARIANCE;
    return Math.PI / 2 * squares / (double) (size + other.size - 2 + ASSUMED_RUNS);
  }

  private double logSquares() {
    double median = median();
    double sum = 0;
    for (int i = 0; i < counts.length; i++) {
      double distance = counts[i] == 0 ? 0 : Math.log(millisOf(i) / median);
      sum += counts[i] * distance * distance;
    }
    return sum;
  }

  /** The middle of a bucket. */
  private double millisOf(int index) {
    return Float.intBitsToFloat(
        ((firstBucket + index) << DROPPED_BITS) | (1 << (DROPPED_BITS - 1)));
  }
}
