package dev.crossfade.cli.policy;

import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Shows times in this host's zone, and in a form that {@code --since} reads. */
final class Times {
  private static final DateTimeFormatter FORMAT =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ssXXX", Locale.ROOT)
          .withZone(ZoneId.systemDefault());

  private Times() {}

  static String format(Instant time) {
    return FORMAT.format(time);
  }
}
