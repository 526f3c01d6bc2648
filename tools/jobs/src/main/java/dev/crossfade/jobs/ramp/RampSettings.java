package dev.crossfade.jobs.ramp;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.UsageException;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A ramp's steps and limits. Each setter is named after its option, and refuses a bad value. */
public final class RampSettings {
  static final BigDecimal ALL_JOBS = BigDecimal.valueOf(100);

  List<BigDecimal> steps =
      IntStream.of(1, 5, 10, 25, 50, 100).mapToObj(BigDecimal::valueOf).collect(toList());
  Duration stepTime = Duration.ofDays(1);
  Duration finalTime = Duration.ofDays(7);
  int minRuns = 200;
  double maxBroken = 0.10;
  double maxFailureIncrease = 0.02;
  double maxSlowdown = 0.15;
  boolean stepsBack = true;

  /** In percent. 100 is always the last. */
  public RampSettings steps(List<BigDecimal> percents) {
    List<BigDecimal> checked = new ArrayList<>();
    BigDecimal last = BigDecimal.ZERO;
    for (BigDecimal percent : percents) {
      UsageException.require(
          percent.compareTo(last) > 0
              && percent.compareTo(ALL_JOBS) <= 0
              && percent.stripTrailingZeros().scale() <= 2,
          "--steps takes rising percentages above 0 and up to 100, with at most two decimals.");
      last = percent.stripTrailingZeros();
      checked.add(last);
    }
    if (last.compareTo(ALL_JOBS) < 0) {
      checked.add(ALL_JOBS);
    }
    steps = checked;
    return this;
  }

  public RampSettings stepTime(Duration time) {
    stepTime = time;
    return this;
  }

  /** How long the share stays at 100%, before the runtime becomes the default. */
  public RampSettings finalTime(Duration time) {
    finalTime = time;
    return this;
  }

  public RampSettings minRuns(int runs) {
    UsageException.require(runs > 0, "--min-runs must be at least 1.");
    minRuns = runs;
    return this;
  }

  public RampSettings maxBroken(double percent) {
    maxBroken = fraction("--max-broken", percent, 100);
    return this;
  }

  public RampSettings maxFailureIncrease(double percentagePoints) {
    maxFailureIncrease = fraction("--max-failure-increase", percentagePoints, 100);
    return this;
  }

  public RampSettings maxSlowdown(double percent) {
    maxSlowdown = fraction("--max-slowdown", percent, 1_000);
    return this;
  }

  /** Whether a regression lowers the share, or only stops the ramp. */
  public RampSettings stepsBack(boolean lowers) {
    stepsBack = lowers;
    return this;
  }

  private static double fraction(String option, double percent, int most) {
    UsageException.require(
        percent > 0 && percent <= most,
        option + " takes a percentage above 0 and up to " + most + ".");
    return percent / 100;
  }
}
