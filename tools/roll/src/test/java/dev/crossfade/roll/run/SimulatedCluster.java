package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.SimulatedProcess.NEVER;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.SimulatedProcess.Flaw;
import dev.crossfade.roll.run.SimulatedProcess.SafeMode;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * The truth of a simulation: daemons and blocks on a simulated clock. It notes each thing that a
 * roll must never do, whatever the roll was told.
 */
class SimulatedCluster implements Ticker {
  static final String OLD = "2.7.3";
  static final String NEW = "3.3.6";

  /** A roll cannot know of a death that is more recent, as answers are slow and stale. */
  static final long UNKNOWABLE_MILLIS = 15_000;

  final Map<RollMember, SimulatedProcess> processes = new LinkedHashMap<>();
  final List<RollMember> masters;
  final boolean hasPairs;

  /** The holders of each block. */
  final List<List<SimulatedProcess>> blocks = new ArrayList<>();

  final Set<String> harm = new LinkedHashSet<>();

  /** The services that have lacked an active master or a quorum, whoever caused that. */
  final Set<Role> outages = new HashSet<>();

  /** The keys of those whose failure the roll has written down. */
  final Set<String> knownBroken = new HashSet<>();

  long restartMillis = 60_000;
  long openPortMillis;
  long shortestSleep;

  /** Called whenever time has passed. */
  Runnable afterSleep = () -> {};

  private final Map<Role, List<SimulatedProcess>> byRole = new EnumMap<>(Role.class);
  private final List<SimulatedProcess> doomed = new ArrayList<>();
  private long now = 1_800_000_000_000L;

  /** With pairs, it has ZKFCs and three JournalNodes too. */
  SimulatedCluster(boolean hasPairs, int workers, int racks) {
    this.hasPairs = hasPairs;
    for (int i = 1; hasPairs && i <= 3; i++) {
      add(RollMember.at(Role.JOURNAL_NODE, "", "j" + i + ":8485"));
    }
    for (int i = 1; i <= (hasPairs ? 2 : 1); i++) {
      RollMember nameNode = RollMember.at(Role.NAME_NODE, "main", "m" + i + ":8020");
      add(nameNode).active = i == 1;
      if (hasPairs) {
        String address = "m" + i + ":8019";
        add(
            new RollMember(
                Role.FAILOVER_CONTROLLER, "main", nameNode.host, address, nameNode.id, "", ""));
      }
      add(RollMember.at(Role.RESOURCE_MANAGER, "", "m" + i + ":8088")).active = i == 1;
    }
    add(RollMember.at(Role.HISTORY_SERVER, "", "m2:19888"));
    masters = List.copyOf(processes.keySet());
    for (int i = 0; i < workers; i++) {
      add(RollMember.at(Role.DATA_NODE, "", "w" + i + ":50010").in("/rack-" + i % racks));
      add(RollMember.at(Role.NODE_MANAGER, "", "w" + i + ":8042").in("/default-rack"));
    }
    List<SimulatedProcess> dataNodes = all(Role.DATA_NODE);
    for (int i = 1; i < workers; i++) {
      blocks.add(
          new ArrayList<>(
              List.of(dataNodes.get(i - 1), dataNodes.get(i), dataNodes.get((i + 2) % workers))));
    }
  }

  SimulatedProcess add(RollMember member) {
    SimulatedProcess process = processes.get(member);
    if (process == null) {
      process = new SimulatedProcess(member);
      processes.put(member, process);
      all(member.role).add(process);
    }
    return process;
  }

  List<SimulatedProcess> all(Role role) {
    return byRole.computeIfAbsent(role, first -> new ArrayList<>());
  }

  SimulatedProcess at(String address) {
    return processes.values().stream()
        .filter(process -> process.member.address.equals(address))
        .findAny()
        .orElseThrow();
  }

  Set<String> versions() {
    return processes.values().stream().map(process -> process.running).collect(toSet());
  }

  boolean serves(SimulatedProcess process) {
    return process.runs() && now >= process.servesAt;
  }

  List<SimulatedProcess> peersOf(SimulatedProcess process) {
    return all(process.member.role).stream().filter(other -> other != process).toList();
  }

  /** The NameNode of a ZKFC, or the ZKFC of a NameNode. */
  SimulatedProcess pairedWith(SimulatedProcess process, Role role) {
    return all(role).get(all(process.member.role).indexOf(process));
  }

  void start(SimulatedProcess process, String version) {
    process.starts++;
    process.running = process.startsToFail-- > 0 ? "" : version;
    process.hasRunContainer = false;
    process.opensAt = now + openPortMillis;
    process.servesAt = now + restartMillis + process.extraStartMillis;
    process.diesAt = NEVER;
    if (process.has(Flaw.EXITS_AT_ONCE)) {
      process.running = "";
    } else if (process.has(Flaw.NEVER_SERVES)) {
      process.servesAt = NEVER;
    } else if (process.has(Flaw.DIES_WHILE_STARTING)) {
      process.diesAt = (process.opensAt + process.servesAt) / 2;
      process.servesAt = NEVER;
    } else if (process.has(Flaw.DIES_ONCE_REGISTERED)) {
      process.diesAt = process.servesAt + 1;
    }
    if (process.diesAt != NEVER) {
      doomed.add(process);
    }
  }

  /** By the roll's command. */
  void stop(SimulatedProcess process) {
    if (serves(process)) {
      if (!isSpare(process)) {
        harm.add("stopped while it was needed: " + process);
      }
      // One that has failed is restarted even if it cannot be asked.
      if (process.safeMode == SafeMode.OPERATOR
          && now - process.safeModeSince > UNKNOWABLE_MILLIS
          && !knownBroken.contains(process.member.key())) {
        harm.add("ended the operator's safe mode on " + process);
      }
    }
    end(process, true);
  }

  void enterSafeModeAsOperator(SimulatedProcess nameNode) {
    nameNode.safeMode = SafeMode.OPERATOR;
    nameNode.safeModeSince = now;
  }

  void crash(SimulatedProcess process) {
    end(process, false);
  }

  private void end(SimulatedProcess process, boolean byRoll) {
    if (serves(process)) {
      process.lostAt = now;
      process.wasStopped = byRoll;
    }
    process.running = "";
    process.diesAt = NEVER;
    process.safeMode = SafeMode.OFF;
    elect();
  }

  private boolean isSpare(SimulatedProcess process) {
    return switch (process.member.role) {
      case JOURNAL_NODE, RESOURCE_MANAGER ->
          peersOf(process).stream().allMatch(this::mayPassForServing);
      case NAME_NODE, FAILOVER_CONTROLLER ->
          peersOf(pairedWith(process, Role.NAME_NODE)).stream()
              .allMatch(other -> other.active || now - other.deposedAt <= UNKNOWABLE_MILLIS);
      case DATA_NODE ->
          blocks.stream()
              .filter(holders -> holders.contains(process))
              .allMatch(
                  holders ->
                      holders.stream()
                          .anyMatch(other -> other != process && mayPassForServing(other)));
      default -> true;
    };
  }

  private boolean mayPassForServing(SimulatedProcess process) {
    return serves(process)
        || (!process.wasStopped
            && now - process.lostAt <= UNKNOWABLE_MILLIS
            && !knownBroken.contains(process.member.key()));
  }

  /** What ZooKeeper does. */
  private void elect() {
    elect(Role.NAME_NODE);
    elect(Role.RESOURCE_MANAGER);
    if (hasPairs && all(Role.JOURNAL_NODE).stream().filter(this::serves).count() < 2) {
      outages.add(Role.JOURNAL_NODE);
    }
  }

  private void elect(Role role) {
    SimulatedProcess leader = null;
    for (SimulatedProcess candidate : all(role)) {
      if (canLead(candidate) && (leader == null || candidate.active)) {
        leader = candidate;
      }
    }
    for (SimulatedProcess candidate : all(role)) {
      // A NameNode whose ZKFC has died stays active until another takes over.
      boolean leads = leader == null ? candidate.active && serves(candidate) : candidate == leader;
      if (candidate.active && !leads && (serves(candidate) || !candidate.wasStopped)) {
        candidate.deposedAt = now;
      }
      candidate.active = leads;
    }
    if (leader == null && all(role).stream().noneMatch(candidate -> candidate.active)) {
      outages.add(role);
    }
  }

  boolean canLead(SimulatedProcess master) {
    return serves(master)
        && (!hasPairs
            || master.member.role != Role.NAME_NODE
            || serves(pairedWith(master, Role.FAILOVER_CONTROLLER)));
  }

  @Override
  public long millis() {
    return now;
  }

  @Override
  public void sleep(long millis) {
    now += millis;
    for (SimulatedProcess process : doomed) {
      if (now >= process.diesAt) {
        crash(process);
      }
    }
    doomed.removeIf(process -> process.diesAt == NEVER);
    elect();
    afterSleep.run();
  }

  @Override
  public void sleep(long millis, BooleanSupplier isDone) {
    sleep(isDone.getAsBoolean() ? 1 : Math.max(shortestSleep, millis));
  }
}
