package dev.crossfade.cli.clients;

import dev.crossfade.selector.CrossfadeException;

/** Calls and their latest time for each key, side by side in one array: one cache miss a line. */
final class Tally {
  static final int MAX_ROWS = 2_000_000;

  private static final int KEY = 0;
  private static final int CALLS = 1;
  private static final int LATEST = 2;
  private static final int WIDTH = 3;

  private int bits = 10;
  private long[] slots = new long[WIDTH << bits];
  private int size;

  /** Takes one key's figures. */
  interface Visitor {
    void visit(long key, long calls, long latest);
  }

  void add(long key, long calls, long time) {
    int slot = (int) ((key * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - bits)) * WIDTH;
    while (slots[slot + CALLS] != 0 && slots[slot + KEY] != key) {
      slot = slot + WIDTH == slots.length ? 0 : slot + WIDTH;
    }
    boolean isNew = slots[slot + CALLS] == 0;
    slots[slot + KEY] = key;
    slots[slot + CALLS] += calls;
    slots[slot + LATEST] = Math.max(slots[slot + LATEST], time);
    if (isNew) {
      checkRows(++size);
      if (size > 1 << (bits - 1)) {
        grow();
      }
    }
  }

  static void checkRows(int rows) {
    if (rows > MAX_ROWS) {
      throw new CrossfadeException(
          "the answer has more than the limit of 2,000,000 rows. Use --by user or --by host");
    }
  }

  private void grow() {
    long[] former = slots;
    slots = new long[WIDTH << ++bits];
    size = 0;
    visit(former, this::add);
  }

  void forEach(Visitor visitor) {
    visit(slots, visitor);
  }

  private static void visit(long[] slots, Visitor visitor) {
    for (int slot = 0; slot < slots.length; slot += WIDTH) {
      if (slots[slot + CALLS] != 0) {
        visitor.visit(slots[slot + KEY], slots[slot + CALLS], slots[slot + LATEST]);
      }
    }
  }
}
