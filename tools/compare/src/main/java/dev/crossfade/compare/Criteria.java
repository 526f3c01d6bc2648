package dev.crossfade.compare;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say what counts as a match. */
final class Criteria {
  private static final int USUAL_LIMIT_FACTOR = 10;
  private static final long LEAST_USUAL_SECONDS = 30 * 60;

  @Option(
      names = "--ignore-counter",
      paramLabel = "REGEX",
      description = "Counters, as GROUP:NAME, that may differ.")
  private List<Pattern> ignoredCounters = new ArrayList<>();

  @Option(
      names = "--max-slowdown",
      paramLabel = "FACTOR",
      description = "The most times as long as its leader that a shadow may take. Default: any.")
  private double maxSlowdown = Double.POSITIVE_INFINITY;

  @Option(
      names = "--shadow-timeout",
      paramLabel = "SECONDS",
      description =
          "When to stop a shadow. Default: after ten times its leader's time, and at least 30"
              + " minutes.")
  private @Nullable Integer shadowSeconds;

  boolean isValid() {
    return maxSlowdown > 0 && (shadowSeconds == null || shadowSeconds > 0);
  }

  boolean counts(String counter) {
    return ignoredCounters.stream().noneMatch(pattern -> pattern.matcher(counter).matches());
  }

  boolean isTooSlow(Run leader, Run shadow) {
    return shadow.seconds > leader.seconds * maxSlowdown;
  }

  Duration shadowLimit(Run leader) {
    return Duration.ofSeconds(
        shadowSeconds != null
            ? shadowSeconds
            : Math.max(LEAST_USUAL_SECONDS, Math.round(leader.seconds * USUAL_LIMIT_FACTOR)));
  }
}
