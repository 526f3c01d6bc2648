package dev.crossfade.jobs.clients;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads the times of a log's lines, as numbers whose digits are {@code yyyyMMddHHmmss}. */
final class Timestamps {
  static final long NONE = 0;

  /** Hadoop's layouts for a file and for the console. 0 is any digit, and ? any character. */
  private static final String ISO = "0000-00-00?00:00:00";

  private static final String SHORT = "00/00/00 00:00:00";
  private static final long CENTURY = 20_000_000_000_000L;
  private static final int MAX_OFFSET = 512;

  // The last one found. A busy NameNode writes it on thousands of lines.
  private long time = NONE;
  private int offset;
  private int length;
  private long head;
  private long middle;
  private long tail;

  /** The first time in this part of a line. */
  long in(Chunk chunk, int from, int to) {
    int start = from + offset;
    if (time != NONE
        && start + length <= to
        && chunk.word(start + 16, length - 16) == tail
        && chunk.word(start + 8, 8) == middle
        && chunk.word(start, 8) == head) {
      return time;
    }
    return search(chunk, from, to);
  }

  private long search(Chunk chunk, int from, int to) {
    for (int start = from; start < Math.min(to, from + MAX_OFFSET); start++) {
      boolean iso = chunk.at(start + 2) != '/';
      String layout = iso ? ISO : SHORT;
      long digits = start + layout.length() <= to ? digitsOf(layout, chunk, start) : NONE;
      if (digits != NONE) {
        time = iso ? digits : CENTURY + digits;
        offset = start - from;
        length = layout.length();
        head = chunk.word(start, 8);
        middle = chunk.word(start + 8, 8);
        tail = chunk.word(start + 16, length - 16);
        return time;
      }
    }
    return NONE;
  }

  private static long digitsOf(String layout, Chunk chunk, int start) {
    long digits = 0;
    for (int i = 0; i < layout.length(); i++) {
      char wanted = layout.charAt(i);
      byte found = chunk.at(start + i);
      if (wanted == '0' && found >= '0' && found <= '9') {
        digits = digits * 10 + found - '0';
      } else if (wanted != '?' && wanted != found) {
        return NONE;
      }
    }
    return digits;
  }

  static long of(LocalDateTime time) {
    return Long.parseLong(time.format(DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT)));
  }

  static @Nullable String format(long time) {
    if (time == NONE) {
      return null;
    }
    char[] text = ISO.replace('?', ' ').toCharArray();
    long digits = time;
    for (int i = text.length - 1; i >= 0; i--) {
      if (text[i] == '0') {
        text[i] = (char) ('0' + digits % 10);
        digits /= 10;
      }
    }
    return new String(text);
  }
}
