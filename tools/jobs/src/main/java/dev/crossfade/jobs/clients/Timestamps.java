package dev.crossfade.jobs.clients;

import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the times of a log's lines, as numbers whose digits are {@code yyyyMMddHHmmss}. */
final class Timestamps {
  static final long NONE = 0;

  /** Hadoop's layouts for a file and for the console. The second has no century. */
  private static final Pattern TIME =
      Pattern.compile("(?:(\\d{4}-\\d\\d-\\d\\d)\\D|\\d\\d/\\d\\d/\\d\\d )\\d\\d:\\d\\d:\\d\\d");

  /** Each 0 stands for a digit. */
  private static final String PRINTED = "0000-00-00 00:00:00";

  private static final long CENTURY = 20_000_000_000_000L;
  private static final int MAX_OFFSET = 512;

  // The last one found. A busy NameNode writes it on thousands of lines.
  private long time = NONE;
  private String text = "";
  private int offset;

  /** The first time in a line, before the given index. */
  long in(String line, int end) {
    if (time != NONE && offset + text.length() <= end && line.startsWith(text, offset)) {
      return time;
    }
    Matcher found = TIME.matcher(line).region(0, Math.min(end, MAX_OFFSET + PRINTED.length()));
    if (!found.find()) {
      return NONE;
    }
    text = found.group();
    offset = found.start();
    long digits = 0;
    for (int i = 0; i < text.length(); i++) {
      int digit = Character.digit(text.charAt(i), 10);
      digits = digit < 0 ? digits : digits * 10 + digit;
    }
    time = found.group(1) == null ? CENTURY + digits : digits;
    return time;
  }

  static long of(LocalDateTime time) {
    return Long.parseLong(time.format(DateTimeFormatter.ofPattern("uuuuMMddHHmmss", Locale.ROOT)));
  }

  static @Nullable String format(long time) {
    if (time == NONE) {
      return null;
    }
    char[] text = PRINTED.toCharArray();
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
