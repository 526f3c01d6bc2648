package dev.crossfade.checks.doctor.trial;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.Settings;
import java.util.List;

/** Shortens what a script or a JVM has written to the part that says why it ended. */
final class Output {
  private static final int LINES = 4;
  private static final int CHARACTERS = 600;
  private static final String NOISE =
      "at .*|\\.\\.\\. \\d+ more|(NOTE: )?Picked up .*|WARNING: .*|" + DaemonStarter.MARK + ".*";

  private Output() {}

  static String endOf(String output) {
    List<String> lines =
        Settings.split(output, "\n").stream()
            .filter(line -> !line.matches(NOISE))
            .collect(toList());
    return lines.isEmpty()
        ? "no message"
        : shorten(String.join(" ", lines.subList(Math.max(0, lines.size() - LINES), lines.size())));
  }

  /** Keeps the end, where the cause is. */
  static String shorten(String text) {
    return text.length() <= CHARACTERS ? text : "..." + text.substring(text.length() - CHARACTERS);
  }
}
