package dev.crossfade.jobs.clients;

import dev.crossfade.selector.CrossfadeException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Calls and their latest time for each key. All threads share it, so a row is held once. It is
 * split into shards, so that they seldom wait for each other, and so that it grows in small steps.
 */
final class Tally {
  static final int MAX_ROWS = 2_000_000;

  private static final int SHARD_BITS = 6;
  private static final int SHARDS = 1 << SHARD_BITS;
  private static final int BATCH_CALLS = 256;

  // A key's figures lie side by side in one array, which makes one cache miss a line.
  private static final int KEY = 0;
  private static final int CALLS = 1;
  private static final int LATEST = 2;
  private static final int WIDTH = 3;

  private final Shard[] shards = new Shard[SHARDS];
  private final AtomicInteger rows = new AtomicInteger();

  /** Takes one key's figures. */
  interface Visitor {
    void visit(long key, long calls, long latest);
  }

  Tally() {
    Arrays.setAll(shards, shard -> new Shard());
  }

  static void checkRows(int rows) {
    if (rows > MAX_ROWS) {
      throw new CrossfadeException(
          "the answer has more than the limit of 2,000,000 rows. Use --by user or --by host");
    }
  }

  private static long hashOf(long key) {
    return key * 0x9e3779b97f4a7c15L;
  }

  int rows() {
    return rows.get();
  }

  /** Hands over each key's figures, and frees their memory as it goes. */
  void drainTo(Visitor visitor) {
    for (int shard = 0; shard < SHARDS; shard++) {
      visit(shards[shard].slots, visitor);
      shards[shard] = new Shard();
    }
  }

  private static void visit(long[] slots, Visitor visitor) {
    for (int slot = 0; slot < slots.length; slot += WIDTH) {
      if (slots[slot + CALLS] != 0) {
        visitor.visit(slots[slot + KEY], slots[slot + CALLS], slots[slot + LATEST]);
      }
    }
  }

  /** One thread's calls, gathered so that it takes a shard's lock once for many. */
  final class Buffer {
    private final long[][] keysAndTimes = new long[SHARDS][2 * BATCH_CALLS];
    private final int[] lengths = new int[SHARDS];

    void add(long key, long time) {
      int shard = (int) (hashOf(key) >>> (Long.SIZE - SHARD_BITS));
      long[] batch = keysAndTimes[shard];
      batch[lengths[shard]++] = key;
      batch[lengths[shard]++] = time;
      if (lengths[shard] == batch.length) {
        flush(shard);
      }
    }

    void flush() {
      for (int shard = 0; shard < SHARDS; shard++) {
        flush(shard);
      }
    }

    private void flush(int shard) {
      checkRows(rows.addAndGet(shards[shard].addAll(keysAndTimes[shard], lengths[shard])));
      lengths[shard] = 0;
    }
  }

  private static final class Shard {
    private int bits = 4;
    private long[] slots = new long[WIDTH << bits];
    private int size;

    /** Returns how many of the keys were new. */
    synchronized int addAll(long[] keysAndTimes, int length) {
      int before = size;
      for (int i = 0; i < length; i += 2) {
        add(keysAndTimes[i], 1, keysAndTimes[i + 1]);
      }
      return size - before;
    }

    private void add(long key, long calls, long time) {
      int slot = (int) ((hashOf(key) << SHARD_BITS) >>> (Long.SIZE - bits)) * WIDTH;
      while (slots[slot + CALLS] != 0 && slots[slot + KEY] != key) {
        slot = slot + WIDTH == slots.length ? 0 : slot + WIDTH;
      }
      boolean isNew = slots[slot + CALLS] == 0;
      slots[slot + KEY] = key;
      slots[slot + CALLS] += calls;
      slots[slot + LATEST] = Math.max(slots[slot + LATEST], time);
      // At most three quarters are in use.
      if (isNew && ++size > 3 << (bits - 2)) {
        grow();
      }
    }

    private void grow() {
      long[] former = slots;
      slots = new long[WIDTH << (bits + 1)];
      bits++;
      size = 0;
      visit(former, this::add);
    }
  }
}
