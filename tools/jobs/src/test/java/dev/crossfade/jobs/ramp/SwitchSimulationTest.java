package dev.crossfade.jobs.ramp;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.jobs.ramp.SwitchSimulation.Scenario;
import dev.crossfade.jobs.ramp.SwitchSimulation.Strategy;
import dev.crossfade.selector.Homes;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A small cluster by default. docs/ramp.md has the properties for the full size. */
class SwitchSimulationTest {
  private static final int RUNS_A_DAY = Integer.getInteger("runs-a-day", 200);
  private static final int HOURS_BETWEEN_CALLS = Integer.getInteger("hours-between-calls", 24);
  private static final int DAYS = Integer.getInteger("days", 28);

  private static Runtimes runtimes;

  @BeforeAll
  static void findRuntimes(@TempDir Path directory) {
    runtimes =
        Runtimes.from(
            new Settings(
                Homes.conf(
                    "runtimes", "hadoop2,hadoop3",
                    "runtime.hadoop2.home", Homes.apache(directory.resolve("2"), "2.7.3"),
                    "runtime.hadoop3.home", Homes.apache(directory.resolve("3"), "3.3.6"))),
            Map.of());
  }

  static LongStream seeds() {
    return LongStream.rangeClosed(1, Long.getLong("seeds", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theRampFinishesWhileTheGuardHoldsWhatBreaks(long seed) throws IOException {
    SwitchSimulation ramp = simulate(Strategy.RAMP, Scenario.USUAL, seed);

    assertThat(ramp.finished()).as("%s", ramp).isTrue();
    assertThat(ramp.causedInRecurringJobs).isLessThanOrEqualTo(2 * ramp.brokenRecurringJobs());
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theGuardSparesMostFailuresOfFlippingTheDefault(long seed) throws IOException {
    SwitchSimulation flip = simulate(Strategy.FLIP, Scenario.USUAL, seed);
    SwitchSimulation guarded = simulate(Strategy.FLIP_WITH_GUARD, Scenario.USUAL, seed);

    assertThat(guarded.causedInRecurringJobs).isLessThan(flip.causedInRecurringJobs / 4);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void moreFailuresStopTheRamp(long seed) throws IOException {
    assertStops(Scenario.MORE_FAILURES, "runs failed than before", seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void slowerJobsStopTheRamp(long seed) throws IOException {
    assertStops(Scenario.SLOWER, "longer than before", seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void tooManyBrokenJobsStopTheRamp(long seed) throws IOException {
    assertStops(Scenario.MANY_BREAK, "broke at their first run|has held", seed);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anOutageOnBothRuntimesDoesNotStopTheRamp(long seed) throws IOException {
    SwitchSimulation ramp = simulate(Strategy.RAMP, Scenario.OUTAGE, seed);

    assertThat(ramp.finished()).as("%s", ramp).isTrue();
  }

  private static void assertStops(Scenario scenario, String why, long seed) throws IOException {
    SwitchSimulation ramp = simulate(Strategy.RAMP, scenario, seed);

    assertThat(ramp.finished()).as("%s", ramp).isFalse();
    assertThat(ramp.end).as("%s", ramp).isPresent();
    assertThat(ramp.end.get().message).containsPattern(why);
  }

  private static SwitchSimulation simulate(Strategy strategy, Scenario scenario, long seed)
      throws IOException {
    SwitchSimulation simulation =
        new SwitchSimulation(runtimes, strategy, scenario, RUNS_A_DAY, seed)
            .run(DAYS, HOURS_BETWEEN_CALLS);
    if (System.getProperty("runs-a-day") != null) {
      System.out.println("Seed " + seed + ", " + simulation);
    }
    return simulation;
  }
}
