package dev.crossfade.jobs.clients;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** A thread's piece of a log, searched eight bytes at a time. Each line ends in a newline. */
final class Chunk {
  /** Lets a word be read at any byte of the text, and a timestamp at any byte of a line. */
  private static final int PADDING = 32;

  private static final long ONES = 0x0101010101010101L;
  private static final long HIGH_BITS = 0x8080808080808080L;

  // Direct, as Java 8 would read a word of a heap buffer byte by byte.
  final ByteBuffer bytes =
      ByteBuffer.allocateDirect(AuditLog.CHUNK_BYTES + PADDING).order(ByteOrder.LITTLE_ENDIAN);

  /** Up to eight ASCII characters, as {@link #word(int, int)} would give them. */
  static long wordOf(String text) {
    byte[] padded = Arrays.copyOf(text.getBytes(ISO_8859_1), Long.BYTES);
    return ByteBuffer.wrap(padded).order(ByteOrder.LITTLE_ENDIAN).getLong();
  }

  byte at(int index) {
    return bytes.get(index);
  }

  /** The first eight of that many bytes, or all of fewer. */
  long word(int index, int count) {
    long word = bytes.getLong(index);
    return count >= Long.BYTES ? word : word & ((1L << (Byte.SIZE * count)) - 1);
  }

  /** The next LF or CR. */
  int endOfLine(int from) {
    for (int index = from; ; index += Long.BYTES) {
      long word = bytes.getLong(index);
      long found = firstOf('\n', word) | firstOf('\r', word);
      if (found != 0) {
        return index + Long.numberOfTrailingZeros(found) / Byte.SIZE;
      }
    }
  }

  /** The next tab, or the end if there is none before it. */
  int endOfField(int from, int end) {
    for (int index = from; index < end; index += Long.BYTES) {
      long found = firstOf('\t', bytes.getLong(index));
      if (found != 0) {
        return Math.min(end, index + Long.numberOfTrailingZeros(found) / Byte.SIZE);
      }
    }
    return end;
  }

  /** The last tab before the end. There must be one. */
  int tabBefore(int end) {
    int index = end - 1;
    while (at(index) != '\t') {
      index--;
    }
    return index;
  }

  /** Its lowest set bit, if any, is in the word's first byte of that value. */
  private static long firstOf(char value, long word) {
    long differences = word ^ (value * ONES);
    return (differences - ONES) & ~differences & HIGH_BITS;
  }

  String text(int from, int to) {
    byte[] text = new byte[to - from];
    for (int i = 0; i < text.length; i++) {
      text[i] = at(from + i);
    }
    return new String(text, UTF_8);
  }
}
