package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.selector.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Daemons on a simulated clock. They obey a roll's commands, and note each thing that a roll must
 * never do. They know nothing of Hadoop but that a start takes time.
 */
class SimulatedDaemons implements Commands, Ticker {
  static final String OLD = "2.7.3";
  static final String NEW = "3.3.6";

  final Map<RollMember, Process> processes = new LinkedHashMap<>();
  final List<RollMember> masters;
  final List<String> commandsRun = new ArrayList<>();
  final Set<String> harm = new LinkedHashSet<>();
  long restartMillis = 60_000;
  long openPortMillis;

  /** Called before each thing that takes effect. It may throw, as the tool's death. */
  Runnable beforeEffect = () -> {};

  /** Called whenever time has passed. */
  Runnable afterSleep = () -> {};

  /** Only a firewall that keeps rejecting excuses the start of a daemon that runs. */
  boolean firewallRejects;

  /** The keys of those that the roll has given up on. */
  final Set<String> givenUp = new HashSet<>();

  private long now = 1_800_000_000_000L;

  static final class Process {
    String installed = OLD;
    String running = OLD;
    long opensAt;
    long servesAt;
    boolean active;
    int startsToFail;
    String hangsAt = "";
    boolean imageFails;
    int starts;
  }

  /** Two NameNodes with ZKFCs, three JournalNodes, two ResourceManagers, and workers. */
  SimulatedDaemons(int workers, int racks) {
    for (int i = 1; i <= 3; i++) {
      add(RollMember.at(Role.JOURNAL_NODE, "", "j" + i + ":8485"));
    }
    for (int i = 1; i <= 2; i++) {
      RollMember nameNode = RollMember.at(Role.NAME_NODE, "main", "m" + i + ":8020");
      add(nameNode).active = i == 1;
      add(
          new RollMember(
              Role.FAILOVER_CONTROLLER,
              "main",
              nameNode.host,
              "m" + i + ":8019",
              nameNode.id,
              "",
              ""));
      add(RollMember.at(Role.RESOURCE_MANAGER, "", "m" + i + ":8088")).active = i == 1;
    }
    add(RollMember.at(Role.HISTORY_SERVER, "", "m2:19888"));
    masters = List.copyOf(processes.keySet());
    for (int i = 0; i < workers; i++) {
      add(RollMember.at(Role.DATA_NODE, "", "w" + i + ":50010").in("/rack-" + i % racks));
      add(RollMember.at(Role.NODE_MANAGER, "", "w" + i + ":8042").in("/default-rack"));
    }
  }

  Process add(RollMember member) {
    return processes.computeIfAbsent(member, first -> new Process());
  }

  Process at(String address) {
    return processes.get(memberAt(address));
  }

  RollMember memberAt(String address) {
    return processes.keySet().stream()
        .filter(member -> member.address.equals(address))
        .findAny()
        .orElseThrow();
  }

  Set<String> versions() {
    return processes.values().stream().map(process -> process.running).collect(toSet());
  }

  boolean serves(RollMember member) {
    Process process = processes.get(member);
    return !process.running.isEmpty() && now >= process.servesAt;
  }

  /** What must hold at every moment. */
  private void noteOutage() {
    Map.of(Role.NAME_NODE, 1, Role.JOURNAL_NODE, 2, Role.RESOURCE_MANAGER, 1)
        .forEach(
            (role, needed) -> {
              if (masters(role).stream().filter(this::serves).count() < needed) {
                harm.add("too few serve: " + role);
              }
            });
  }

  List<RollMember> masters(Role role) {
    return masters.stream().filter(member -> member.role == role).toList();
  }

  List<RollMember> peersOf(RollMember member) {
    return processes.keySet().stream()
        .filter(other -> other.role == member.role && !other.equals(member))
        .toList();
  }

  @Override
  public Running begin(String verb, RollMember member, Target target) {
    beforeEffect.run();
    Process process = add(member);
    commandsRun.add(verb + " " + member);
    boolean hangs = process.hangsAt.equals(verb);
    if (!hangs) {
      obey(verb, member, process, target);
      noteOutage();
    }
    return ended(
        hangs,
        (verb.equals(PROBE) && !serves(member))
            || (verb.equals(CHECK_IMAGE) && process.imageFails));
  }

  private void obey(String verb, RollMember member, Process process, Target target) {
    if (verb.equals(STOP)) {
      noteHarmOfStopping(member, process);
      crash(member);
    } else if (verb.equals(SWITCH)) {
      process.installed = target.version;
    } else if (verb.equals(START) && !process.running.isEmpty()) {
      if (!firewallRejects) {
        harm.add("started twice: " + member);
      }
    } else if (verb.equals(START) || verb.equals(RESTART)) {
      if (member.role == Role.DATA_NODE
          && process.installed.equals(NEW)
          && !target.arguments.equals(Names.AGENT_GUARD)) {
        harm.add("unguarded: " + member);
      }
      process.starts++;
      process.running =
          process.startsToFail-- > 0
              ? ""
              : verb.equals(RESTART) ? target.version : process.installed;
      process.opensAt = now + openPortMillis;
      process.servesAt = now + restartMillis;
    }
  }

  private void noteHarmOfStopping(RollMember member, Process process) {
    if (!serves(member)) {
      return;
    }
    if (member.role == Role.NAME_NODE && process.active) {
      harm.add("stopped while active: " + member);
    }
    boolean peerIsDown =
        member.role != Role.FAILOVER_CONTROLLER
            && member.role != Role.NODE_MANAGER
            && peersOf(member).stream()
                .anyMatch(
                    other ->
                        !serves(other)
                            && (member.role.isMaster()
                                || (!other.domain.equals(member.domain)
                                    && !givenUp.contains(other.key())
                                    && processes.get(other).starts > 0)));
    if (peerIsDown) {
      harm.add("stopped while a peer was down: " + member);
    }
  }

  void crash(RollMember member) {
    Process process = processes.get(member);
    process.running = "";
    if (process.active) {
      handOver(member);
    }
  }

  void handOver(RollMember member) {
    processes.get(member).active = false;
    processes.get(peersOf(member).get(0)).active = true;
  }

  @Override
  public Running beginCheck(String phase) {
    return ended(false, false);
  }

  private static Running ended(boolean hangs, boolean fails) {
    return new Running() {
      @Override
      public boolean isOver() {
        return !hangs;
      }

      @Override
      public Optional<String> failure() {
        return Optional.of("exited with 1").filter(why -> fails);
      }

      @Override
      public void abort() {}
    };
  }

  @Override
  public long millis() {
    return now;
  }

  @Override
  public void sleep(long millis) {
    now += millis;
    afterSleep.run();
    noteOutage();
  }
}
