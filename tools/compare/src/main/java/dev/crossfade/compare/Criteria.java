package dev.crossfade.compare;

import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What counts as a match between a leader and its shadow. */
public final class Criteria {
  private static final int USUAL_LIMIT_FACTOR = 10;
  private static final long LEAST_USUAL_SECONDS = 30 * 60;

  private final List<Pattern> ignoredCounters;
  private final double maxSlowdown;
  private final @Nullable Integer shadowSeconds;

  /**
   * Each number must be positive.
   *
   * @param ignoredCounters the counters, as {@code GROUP:NAME}, that may differ
   * @param maxSlowdown how many times as long as its leader a shadow may take
   * @param shadowSeconds when to stop a shadow, or null to go by its leader's time
   */
  public Criteria(
      List<Pattern> ignoredCounters, double maxSlowdown, @Nullable Integer shadowSeconds) {
    this.ignoredCounters = ignoredCounters;
    this.maxSlowdown = maxSlowdown;
    this.shadowSeconds = shadowSeconds;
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
