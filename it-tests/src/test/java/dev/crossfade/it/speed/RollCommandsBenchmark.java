package dev.crossfade.it.speed;

import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cli.print.Json;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Turns;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times the planner, and the commands that read a roll's journal. No cluster is asked. */
class RollCommandsBenchmark {
  private static final List<Integer> WORKERS = List.of(10, 1_000, 10_000);

  @Test
  void run(@TempDir Path directory) throws Exception {
    Figures figures = new Figures("roll-commands");
    Map<String, Integer> sizes = new LinkedHashMap<>();
    Map<Integer, Path> files = new LinkedHashMap<>();
    for (int workers : WORKERS) {
      sizes.put("" + workers, workers);
      files.put(workers, nearlyRolled(planFor(workers), directory.resolve("" + workers)));
    }
    figures.add(
        new Turns("ms for a plan and its JSON in a warm JVM, by workers")
            .take(
                sizes,
                0,
                3,
                workers ->
                    Turns.millisOf(
                        () ->
                            Json.mapper()
                                .writerWithDefaultPrettyPrinter()
                                .writeValueAsString(planFor(workers)))));
    for (String command : List.of("status", "report")) {
      new Commands(figures)
          .time(
              "roll " + command + ", by workers",
              "upgrade",
              WORKERS,
              workers -> List.of("roll", command, "-f", files.get(workers)));
    }
  }

  private static RollPlan planFor(int workers) {
    Inventory cluster = new Inventory();
    for (int i = 0; i < workers; i++) {
      for (Role role : List.of(Role.DATA_NODE, Role.NODE_MANAGER)) {
        cluster.members.add(
            RollMember.at(role, "", "worker-" + i + ":" + role.ordinal())
                .in("/rack-" + i / 40)
                .running("2.7.3"));
      }
    }
    RollPlan plan =
        new Planner(Goal.UPGRADE, "3.3.6", cluster, RollMember.ROLES).plan(20, List.of());
    assertThat(plan.members()).hasSize(2 * workers);
    return plan;
  }

  /** Returns the cluster file of a roll that has one daemon to go. */
  private static Path nearlyRolled(RollPlan plan, Path directory) throws IOException {
    RollDirectory rolls =
        new RollDirectory(Files.createDirectories(directory.resolve("cluster.roll")));
    rolls.begin(plan).close();
    List<String> lines = new ArrayList<>();
    for (RollMember member : plan.members()) {
      for (Mark mark : List.of(Mark.BEGAN, Mark.STARTED, Mark.DONE)) {
        Event event = new Event(1_000L * lines.size(), mark, member.key(), "");
        lines.add(Json.mapper().writeValueAsString(event));
      }
    }
    Files.write(rolls.besideJournal(".jsonl"), lines.subList(0, lines.size() - 1), APPEND);
    return Files.writeString(
        directory.resolve("cluster.yaml"),
        "conf: .\ncommands: {stop: ':', switch: ':', start: ':'}\n");
  }
}
