package dev.crossfade.roll.run;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people write them. */
public final class Durations {
  private static final Pattern WRITTEN = Pattern.compile("(\\d{1,6})[\\s\\h]*(s|m|min|h)");

  private Durations() {}

  /** Empty unless it is like {@code 90s}, {@code 5m} or {@code 2h}. */
  public static Optional<Duration> parse(String text) {
    Matcher written = WRITTEN.matcher(text.toLowerCase(Locale.ROOT));
    return written.matches()
        ? Optional.of(Duration.parse("PT" + written.group(1) + written.group(2).charAt(0)))
        : Optional.empty();
  }

  public static String format(Duration time) {
    long seconds = time.getSeconds();
    if (seconds < 120) {
      return seconds + " s";
    }
    long minutes = Math.round(seconds / 60.0);
    return minutes < 120 ? minutes + " min" : minutes / 60 + " h " + minutes % 60 + " min";
  }
}
