package dev.crossfade.roll.run;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.SimulatedCommands.Fate;
import dev.crossfade.roll.run.SimulatedProcess.Flaw;
import dev.crossfade.roll.run.SimulatedProcess.SafeMode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;

/** Brings faults upon a simulation, as its clock runs. */
final class SeededFaults {
  /** A seed has some of these. */
  enum Kind {
    /** The tool's host loses all connections for up to a minute, perhaps its commands' too. */
    CUTS,
    /** Some daemons are out of reach, for up to seven minutes. */
    PARTITIONS,
    /** Open ports refuse, and closed ones accept. */
    WRONG_ANSWERS,
    STALE_ANSWERS,
    TIMEOUTS,
    /** Commands fail, hang, and exit with the wrong code. */
    BAD_COMMANDS,
    SLOW_STARTS,
    DEATHS,
    /** One daemon does not work on its new version. */
    FLAW,
    TOOL_KILLED,
    TICKET_EXPIRES,
    /** An operator enters safe mode, and asks for pauses. */
    OPERATOR
  }

  private static final Liveness TIMEOUT = Liveness.unknown("timed out");

  private static final int MOST_SLEEPS = 20_000;

  /** For the report of a failure. */
  String flaw = "";

  private final Simulation cluster;
  private final Set<Kind> kinds;
  private final SplittableRandom random;
  private final List<SimulatedProcess> daemons;
  private long networkChangesAt;
  private long nextMishap;
  private int sleeps;
  private boolean isNetworkFaulty;
  private boolean cutsCommands;

  SeededFaults(Simulation cluster, Set<Kind> kinds, SplittableRandom random) {
    this.cluster = cluster;
    this.kinds = kinds;
    this.random = random;
    this.daemons = List.copyOf(cluster.processes.values());
  }

  void begin(String newVersion) {
    cluster.afterSleep = this::timeHasPassed;
    cluster.fate = this::fateOf;
    cluster.beforeEffect = () -> killTool(80);
    cluster.timesOut = () -> happens(Kind.TIMEOUTS, 15);
    cluster.staleMillis = kinds.contains(Kind.STALE_ANSWERS) ? random.nextLong(2_000, 9_000) : 0;
    networkChangesAt = cluster.millis() + random.nextLong(1, 60_000);
    nextMishap = cluster.millis() + random.nextLong(60_000);
    for (SimulatedProcess daemon : daemons) {
      if (happens(Kind.SLOW_STARTS, 3)) {
        // Only a NameNode may take longer than the limit.
        daemon.extraStartMillis =
            random.nextLong(daemon.member.role == Role.NAME_NODE ? 200_000 : 25_000);
      }
    }
    if (kinds.contains(Kind.FLAW)) {
      SimulatedProcess flawed = oneOf(daemons);
      flawed.flawedVersion = newVersion;
      flawed.flaw = oneOf(flawsOf(flawed.member.role));
      flaw = ", " + flawed + " " + flawed.flaw;
    }
  }

  private static List<Flaw> flawsOf(Role role) {
    return List.of(Flaw.values()).stream()
        .filter(flaw -> flaw != Flaw.NONE)
        .filter(flaw -> flaw != Flaw.FAILS_CONTAINERS || role == Role.NODE_MANAGER)
        .filter(flaw -> flaw != Flaw.FORBIDS || role != Role.FAILOVER_CONTROLLER)
        .toList();
  }

  /** The operator repairs whatever is broken, except daemons that are down. */
  void cease() {
    cluster.afterSleep = this::requireProgress;
    cluster.fate = verb -> Fate.WORKS;
    cluster.beforeEffect = () -> {};
    cluster.timesOut = () -> false;
    cluster.network = member -> Optional.empty();
    answerPause();
    for (SimulatedProcess daemon : daemons) {
      daemon.flaw = Flaw.NONE;
    }
  }

  void answerPause() {
    cluster.hasTicket = true;
    cluster.pauseWanted = false;
    for (SimulatedProcess nameNode : cluster.all(Role.NAME_NODE)) {
      nameNode.safeMode = nameNode.safeMode == SafeMode.OPERATOR ? SafeMode.OFF : nameNode.safeMode;
    }
  }

  private void timeHasPassed() {
    requireProgress();
    if (cluster.millis() >= networkChangesAt) {
      changeNetwork();
    }
    if (cluster.millis() >= nextMishap) {
      nextMishap = cluster.millis() + random.nextLong(40_000);
      bringMishaps();
    }
    killTool(300);
  }

  private void requireProgress() {
    if (++sleeps > MOST_SLEEPS) {
      throw new IllegalStateException("the roll neither finishes nor pauses");
    }
  }

  private void changeNetwork() {
    List<Kind> possible =
        kinds.stream()
            .filter(Set.of(Kind.CUTS, Kind.PARTITIONS, Kind.WRONG_ANSWERS)::contains)
            .toList();
    isNetworkFaulty = !isNetworkFaulty && !possible.isEmpty();
    cutsCommands = false;
    cluster.network = member -> Optional.empty();
    long millis = random.nextLong(5_000, 60_000);
    if (isNetworkFaulty) {
      Kind kind = oneOf(possible);
      Predicate<RollMember> hidden = kind == Kind.CUTS ? member -> true : someDaemons();
      Liveness answer =
          switch (kind) {
            case CUTS -> oneOf(List.of(TIMEOUT, Liveness.DOWN));
            case PARTITIONS -> TIMEOUT;
            default -> oneOf(List.of(Liveness.DOWN, Liveness.DOWN, Liveness.UP));
          };
      cluster.network = member -> hidden.test(member) ? Optional.of(answer) : Optional.empty();
      cutsCommands = kind == Kind.CUTS && random.nextBoolean();
      millis =
          oneOf(
              kind == Kind.CUTS
                  ? List.of(1, 5_000, 60_000)
                  : List.of(1, 1_000, 5_000, 30_000, 60_000, 420_000));
    }
    networkChangesAt = cluster.millis() + millis;
  }

  private Predicate<RollMember> someDaemons() {
    RollMember chosen = oneOf(daemons).member;
    return oneOf(
        List.<Predicate<RollMember>>of(
            member -> true,
            member -> member.role.isMaster(),
            member -> member.role == chosen.role,
            member -> member.host.equals(chosen.host),
            chosen::equals));
  }

  private void bringMishaps() {
    if (happens(Kind.DEATHS, 2)) {
      SimulatedProcess victim = oneOf(daemons);
      boolean wholeHost = random.nextInt(4) == 0;
      daemons.stream()
          .filter(
              daemon ->
                  daemon == victim || (wholeHost && daemon.member.host.equals(victim.member.host)))
          .forEach(cluster::crash);
    }
    cluster.hasTicket &= !happens(Kind.TICKET_EXPIRES, 8);
    cluster.pauseWanted |= happens(Kind.OPERATOR, 12);
    if (happens(Kind.OPERATOR, 6) && !cluster.owesSafeMode()) {
      cluster.all(Role.NAME_NODE).stream()
          .filter(nameNode -> cluster.serves(nameNode) && nameNode.safeMode == SafeMode.OFF)
          .forEach(cluster::enterSafeModeAsOperator);
    }
  }

  private Fate fateOf(String verb) {
    if (cutsCommands) {
      return Fate.FAILS;
    }
    Fate fate = happens(Kind.BAD_COMMANDS, 12) ? oneOf(List.of(Fate.values())) : Fate.WORKS;
    // No roll can do without these two, and it has no way to check them.
    boolean mustBeTrue = verb.equals(Commands.SWITCH) || verb.equals(Commands.CHECK_IMAGE);
    return fate == Fate.SEEMS_TO_WORK && mustBeTrue ? Fate.FAILS : fate;
  }

  private void killTool(int oneIn) {
    if (happens(Kind.TOOL_KILLED, oneIn)) {
      throw new CancellationException();
    }
  }

  private boolean happens(Kind kind, int oneIn) {
    return kinds.contains(kind) && random.nextInt(oneIn) == 0;
  }

  private <T> T oneOf(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
