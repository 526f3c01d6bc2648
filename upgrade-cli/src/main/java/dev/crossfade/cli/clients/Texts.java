package dev.crossfade.cli.clients;

import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Numbers the distinct values of one field, so that a line makes no object. */
final class Texts {
  private static final long MIX = 0x9e3779b97f4a7c15L;

  private final List<String> byNumber = new ArrayList<>();
  private Entry[] buckets = new Entry[256];

  int numberOf(Chunk chunk, int from, int to) {
    long mixed = (long) to - from;
    for (int index = from; index < to; index += Long.BYTES) {
      mixed = (mixed ^ chunk.word(index, to - index)) * MIX;
      mixed ^= mixed >>> 32;
    }
    int hash = (int) ((mixed * MIX) >>> 33);
    for (Entry entry = buckets[hash & (buckets.length - 1)]; entry != null; entry = entry.next) {
      if (entry.hash == hash && entry.isAt(chunk, from, to)) {
        return entry.number;
      }
    }
    return add(chunk, from, to, hash);
  }

  private int add(Chunk chunk, int from, int to, int hash) {
    if (byNumber.size() > buckets.length / 2) {
      grow();
    }
    int number = byNumber.size();
    link(new Entry(chunk, from, to, hash, number));
    byNumber.add(chunk.text(from, to));
    return number;
  }

  private void grow() {
    Entry[] former = buckets;
    buckets = new Entry[former.length * 2];
    for (Entry first : former) {
      Entry entry = first;
      while (entry != null) {
        Entry next = entry.next;
        link(entry);
        entry = next;
      }
    }
  }

  private void link(Entry entry) {
    int bucket = entry.hash & (buckets.length - 1);
    entry.next = buckets[bucket];
    buckets[bucket] = entry;
  }

  /** Each text as the reader takes it, by its number. */
  <T> List<T> readBy(Function<String, T> reader) {
    return byNumber.stream().map(reader).collect(toList());
  }

  private static final class Entry {
    final int hash;
    final int number;
    @Nullable Entry next;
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
