package dev.crossfade.jobs.clients;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the distinct values of one field, so that a line makes no object. All threads share it,
 * and take its lock only for a text that they do not find.
 */
final class Texts<T> {
  private static final long MIX = 0x9e3779b97f4a7c15L;

  private final Function<String, T> parser;
  private final List<T> values = new ArrayList<>();

  /** Several texts may have one value, as one user has several ways to log in. */
  private final Map<T, Integer> numbers = new HashMap<>();

  private volatile Entry[] slots = new Entry[256];
  private int size;

  Texts(Function<String, T> parser) {
    this.parser = parser;
  }

  int numberOf(Chunk chunk, int from, int to) {
    long mixed = (long) to - from;
    for (int index = from; index < to; index += Long.BYTES) {
      mixed = (mixed ^ chunk.word(index, to - index)) * MIX;
      mixed ^= mixed >>> 32;
    }
    int hash = (int) ((mixed * MIX) >>> 33);
    Entry entry = find(chunk, from, to, hash);
    return (entry != null ? entry : add(chunk, from, to, hash)).number;
  }

  /** Safe without the lock, as an entry is immutable and never leaves its slot. */
  private @Nullable Entry find(Chunk chunk, int from, int to, int hash) {
    Entry[] table = slots;
    for (int slot = hash; ; slot++) {
      Entry entry = table[slot & (table.length - 1)];
      if (entry == null || (entry.hash == hash && entry.isAt(chunk, from, to))) {
        return entry;
      }
    }
  }

  private synchronized Entry add(Chunk chunk, int from, int to, int hash) {
    Entry entry = find(chunk, from, to, hash);
    if (entry == null) {
      entry = new Entry(chunk, from, to, hash, numberOf(parser.apply(chunk.text(from, to))));
      if (++size > slots.length / 2) {
        grow();
      }
      put(entry, slots);
    }
    return entry;
  }

  private int numberOf(T value) {
    Integer known = numbers.putIfAbsent(value, values.size());
    if (known != null) {
      return known;
    }
    values.add(value);
    Tally.checkRows(values.size());
    return values.size() - 1;
  }

  private void grow() {
    Entry[] larger = new Entry[slots.length * 2];
    for (Entry entry : slots) {
      if (entry != null) {
        put(entry, larger);
      }
    }
    slots = larger;
  }

  private static void put(Entry entry, Entry[] table) {
    int slot = entry.hash & (table.length - 1);
    while (table[slot] != null) {
      slot = (slot + 1) & (table.length - 1);
    }
    table[slot] = entry;
  }

  /** For use once the threads have ended. */
  T valueOf(int number) {
    return values.get(number);
  }

  private static final class Entry {
    final int hash;
    final int number;
    private final int length;
    private final long[] words;

    Entry(Chunk chunk, int from, int to, int hash, int number) {
      this.hash = hash;
      this.number = number;
      length = to - from;
      words = new long[(length + Long.BYTES - 1) / Long.BYTES];
      Arrays.setAll(words, i -> chunk.word(from + i * Long.BYTES, length - i * Long.BYTES));
    }

    boolean isAt(Chunk chunk, int from, int to) {
      if (to - from != length) {
        return false;
      }
      for (int i = 0; i < words.length; i++) {
        if (words[i] != chunk.word(from + i * Long.BYTES, length - i * Long.BYTES)) {
          return false;
        }
      }
      return true;
    }
  }
}
