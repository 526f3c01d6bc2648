package dev.crossfade.roll.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The real executor under seeded faults. {@code -Dseeds=N} runs more of them, and {@code
 * -Dfirst-seed=N} begins with another.
 */
class FaultSimulationTest {
  private static final int USUAL_SEEDS = 300;

  @Test
  void theRollDoesNoHarmAndFinishesOnceTheFaultsCease() throws IOException {
    long first = Long.getLong("first-seed", 0);
    List<String> failures = new ArrayList<>();
    for (long seed = first; seed < first + Long.getLong("seeds", USUAL_SEEDS); seed++) {
      String failure = new FaultScenario(seed).run();
      if (!failure.isEmpty()) {
        // Only the first has its journal.
        failures.add(failures.isEmpty() ? failure : failure.lines().findFirst().orElseThrow());
      }
    }
    assertThat(String.join("\n", failures)).isEmpty();
  }

  /** The executor behaves as if it did not ask one question, or did not tell one thing. */
  enum Mistake {
    STOPS_DESPITE_OBSTACLES("obstacles", "stopped while it was needed") {
      @Override
      Object answer(Object[] arguments) {
        return Map.of();
      }
    },
    TAKES_AN_OPEN_PORT_FOR_HEALTH("unhealthy", "does not serve") {
      @Override
      Object answer(Object[] arguments) {
        return Map.of();
      }
    },
    IGNORES_A_NAMENODES_PROGRESS("startupProgress", "stopped while it was loading") {
      @Override
      Object answer(Object[] arguments) {
        return "";
      }
    },
    IGNORES_THE_OPERATORS_SAFE_MODE("inManualSafeMode", "the operator's safe mode") {
      @Override
      Object answer(Object[] arguments) {
        return Optional.empty();
      }
    };

    private final String method;
    private final String harm;

    Mistake(String method, String harm) {
      this.method = method;
      this.harm = harm;
    }

    /** Null to make the real call, with the arguments as it leaves them. */
    abstract Object answer(Object[] arguments);
  }

  @ParameterizedTest
  @EnumSource
  void theUsualSeedsCatchAMistake(Mistake mistake) throws IOException {
    boolean isCaught = false;
    for (int seed = 0; seed < USUAL_SEEDS && !isCaught; seed++) {
      FaultScenario scenario = new FaultScenario(seed);
      scenario.cluster.admin = with(mistake, scenario.cluster);
      isCaught = scenario.run().lines().limit(1).anyMatch(line -> line.contains(mistake.harm));
    }
    assertThat(isCaught).isTrue();
  }

  private static ClusterAdmin with(Mistake mistake, ClusterAdmin real) {
    return (ClusterAdmin)
        Proxy.newProxyInstance(
            ClusterAdmin.class.getClassLoader(),
            new Class<?>[] {ClusterAdmin.class},
            (self, method, arguments) -> {
              Object answer =
                  method.getName().equals(mistake.method) ? mistake.answer(arguments) : null;
              try {
                return answer == null ? method.invoke(real, arguments) : answer;
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
