package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.SimulatedCluster.NEW;
import static dev.crossfade.roll.run.SimulatedCluster.OLD;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.run.SeededFaults.Kind;
import dev.crossfade.roll.run.SimulatedProcess.Flaw;
import dev.crossfade.roll.run.SimulatedProcess.SafeMode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.stream.Collectors;

/** One seed: a cluster, a roll, its faults, and an operator who resumes it or turns it around. */
final class FaultScenario {
  private static final int RUNS_UNDER_FAULTS = 4;
  private static final int RUNS_TO_FINISH = 3;

  /** With no others, the roll must not even pause. */
  private static final Set<Kind> RIDDEN_THROUGH =
      EnumSet.of(Kind.CUTS, Kind.STALE_ANSWERS, Kind.SLOW_STARTS, Kind.TOOL_KILLED);

  private static final Set<Kind> MISLEADING =
      EnumSet.of(Kind.PARTITIONS, Kind.WRONG_ANSWERS, Kind.TIMEOUTS, Kind.BAD_COMMANDS);
  private static final Set<Kind> ENDING_A_RUN =
      EnumSet.of(Kind.TOOL_KILLED, Kind.FLAW, Kind.DEATHS, Kind.TICKET_EXPIRES, Kind.OPERATOR);

  final Simulation cluster;
  private final long seed;
  private final SplittableRandom random;
  private final Set<Kind> kinds = EnumSet.noneOf(Kind.class);
  private final SeededFaults faults;
  private final List<String> violations = new ArrayList<>();
  private Goal goal;

  FaultScenario(long seed) {
    this.seed = seed;
    random = new SplittableRandom(seed);
    cluster = new Simulation(random.nextInt(5) > 0, 5, 2);
    // With racks or not, some blocks have all their replicas in one batch.
    cluster.blocks.add(List.of(cluster.at("w2:50010"), cluster.at("w4:50010")));
    cluster.blocks.add(List.of(cluster.at("w3:50010"), cluster.at("w4:50010")));
    cluster.restartMillis = 3_000;
    cluster.openPortMillis = random.nextLong(2_000);
    cluster.shortestSleep = 1_000;
    cluster.hasStatusCommand = random.nextBoolean();
    cluster.limits.start = Duration.ofSeconds(20);
    cluster.limits.health = Duration.ofMinutes(1);
    cluster.limits.drain = Duration.ofMinutes(1);
    cluster.limits.checkImage = Duration.ofMinutes(1);
    cluster.limits.command = Duration.ofSeconds(10);
    goal = List.of(Goal.UPGRADE, Goal.UPGRADE, Goal.DOWNGRADE, Goal.RESTART).get(random.nextInt(4));
    chooseKinds();
    faults = new SeededFaults(cluster, kinds, random);
  }

  /** A fifth of the seeds has only faults to ride through, and another only a flaw. */
  private void chooseKinds() {
    int theme = random.nextInt(5);
    for (Kind kind : theme == 0 ? RIDDEN_THROUGH : EnumSet.allOf(Kind.class)) {
      if (theme == 1 ? kind == Kind.FLAW : random.nextInt(5) < (theme == 0 ? 3 : 2)) {
        kinds.add(kind);
      }
    }
    cluster.getsWrongAnswers = !Collections.disjoint(kinds, MISLEADING) || mayBeginInACut();
  }

  /** A run that has never reached a daemon cannot know that it is cut off. */
  private boolean mayBeginInACut() {
    return kinds.contains(Kind.CUTS) && !Collections.disjoint(kinds, ENDING_A_RUN);
  }

  /** What has gone wrong, with all that it takes to understand it, or nothing. */
  String run() throws IOException {
    try {
      play();
    } catch (IllegalStateException endless) {
      violations.add(endless.getMessage());
    }
    violations.addAll(cluster.harm);
    if (cluster.hasPairs && !kinds.contains(Kind.DEATHS) && !cluster.outages.isEmpty()) {
      violations.add("nothing has died, yet there was an outage of " + cluster.outages);
    }
    return violations.isEmpty() ? "" : describe();
  }

  private void play() throws IOException {
    if (goal == Goal.DOWNGRADE) {
      cluster.processes.values().forEach(daemon -> daemon.running = daemon.installed = NEW);
    }
    faults.begin(goal == Goal.UPGRADE ? NEW : OLD);
    cluster.begin(goal);
    for (int i = 0; i < RUNS_UNDER_FAULTS && !runUnderFaults(); i++) {
      faults.answerPause();
      if (goal == Goal.UPGRADE && random.nextInt(5) == 0) {
        goal = Goal.DOWNGRADE;
        cluster.begin(goal);
      }
    }
    faults.cease();
    finish();
  }

  private boolean runUnderFaults() throws IOException {
    try {
      if (cluster.resume()) {
        return true;
      }
    } catch (CancellationException killed) {
      return false;
    }
    if (RIDDEN_THROUGH.containsAll(kinds) && !mayBeginInACut()) {
      violations.add("paused for nothing, as " + cluster.pause());
    }
    if (kinds.equals(Set.of(Kind.FLAW)) && goal != Goal.RESTART) {
      requireAllServing("at the pause");
    }
    return false;
  }

  private void finish() throws IOException {
    for (int i = 0; i < RUNS_TO_FINISH && !cluster.state().isFinished(); i++) {
      repairUntouched();
      cluster.resume();
    }
    if (!cluster.state().isFinished()) {
      violations.add("it does not finish once the faults cease, as " + cluster.pause());
    } else {
      requireGoalReached();
    }
  }

  private void requireGoalReached() {
    for (SimulatedProcess daemon : cluster.processes.values()) {
      String wanted = goal == Goal.UPGRADE ? NEW : OLD;
      boolean isLeftOut = cluster.state().plan.dead.contains(daemon.member);
      if (daemon.runs() && !daemon.running.equals(wanted) && !isLeftOut) {
        violations.add("finished with " + daemon + " on " + daemon.running);
      }
      // A command that lies cannot be found out by a port that lies too.
      boolean isDeceived = kinds.containsAll(Set.of(Kind.BAD_COMMANDS, Kind.WRONG_ANSWERS));
      if (goal == Goal.RESTART && daemon.starts == 0 && !isDeceived) {
        violations.add("finished without a restart of " + daemon);
      }
      if (daemon.safeMode == SafeMode.ROLL) {
        violations.add("finished with " + daemon + " in the roll's safe mode");
      }
    }
    if (cluster.singleBlock.size() > 1) {
      violations.add("finished with a copy of a block left");
    }
    if (!kinds.contains(Kind.DEATHS)) {
      requireAllServing("at the end");
    }
  }

  /** The operator does for daemons whose turn has not come what no roll would. */
  private void repairUntouched() {
    for (SimulatedProcess daemon : cluster.processes.values()) {
      boolean waits =
          daemon.member.role == Role.DATA_NODE && !cluster.state().hasBegun(daemon.member);
      if (daemon.servesAt == SimulatedProcess.NEVER && !cluster.state().hasBegun(daemon.member)) {
        cluster.crash(daemon);
      }
      if (!daemon.runs() && (waits || !cluster.state().plan.members().contains(daemon.member))) {
        daemon.extraStartMillis = 0;
        cluster.start(daemon, daemon.installed);
      }
    }
  }

  private void requireAllServing(String when) {
    for (SimulatedProcess daemon : cluster.processes.values()) {
      if (!cluster.serves(daemon)
          || daemon.has(Flaw.FORBIDS)
          || daemon.has(Flaw.FAILS_CONTAINERS)) {
        if (daemon.starts > 0) {
          violations.add(daemon + " does not serve " + when);
        }
      }
    }
  }

  private String describe() {
    long start = cluster.state().events().get(0).time;
    return "seed %d (%s, %s, %s%s): %s%nNot serving: %s%n%s"
        .formatted(
            seed,
            goal,
            cluster.hasPairs ? "pairs" : "single masters",
            kinds,
            faults.flaw,
            violations,
            cluster.processes.values().stream().filter(daemon -> !cluster.serves(daemon)).toList(),
            cluster.state().events().stream()
                .filter(event -> event.type != Mark.SAMPLE)
                .map(
                    event ->
                        (event.time - start) / 1000
                            + " s "
                            + event.type
                            + " "
                            + event.subject
                            + " "
                            + event.detail)
                .collect(Collectors.joining("\n")));
  }
}
