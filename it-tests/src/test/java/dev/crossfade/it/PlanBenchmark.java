package dev.crossfade.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cli.Json;
import dev.crossfade.cli.roll.plan.Goal;
import dev.crossfade.cli.roll.plan.Inventory;
import dev.crossfade.cli.roll.plan.Kind;
import dev.crossfade.cli.roll.plan.Member;
import dev.crossfade.cli.roll.plan.Planner;
import dev.crossfade.cli.roll.plan.RollPlan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Times the first plan of a JVM for 10,000 workers, and its JSON. No cluster is asked. */
class PlanBenchmark {
  @Test
  void run() throws Exception {
    Inventory cluster = new Inventory();
    for (int i = 0; i < 10_000; i++) {
      for (Kind role : List.of(Kind.DATANODE, Kind.NODEMANAGER)) {
        cluster.members.add(
            Member.at(role, "", "worker-" + i + ":" + role.ordinal())
                .in("/rack-" + i % 250)
                .running("2.7.3"));
      }
    }

    long start = System.nanoTime();
    RollPlan plan =
        new Planner(Goal.UPGRADE, "3.3.6", cluster, EnumSet.allOf(Kind.class)).plan(20, List.of());
    int bytes = Json.of(plan).length();
    long millis = (System.nanoTime() - start) / 1_000_000;

    assertThat(plan.members()).hasSize(20_000);
    Files.writeString(
        Path.of("target/plan.txt"),
        "%d steps and %d bytes of JSON in %d ms%n".formatted(plan.steps.size(), bytes, millis));
  }
}
