package dev.crossfade.cli.roll.run;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cli.roll.journal.Event;
import dev.crossfade.cli.roll.journal.Journal;
import dev.crossfade.cli.roll.journal.RollFolder;
import dev.crossfade.cli.roll.journal.RollState;
import dev.crossfade.cli.roll.plan.Goal;
import dev.crossfade.cli.roll.plan.Inventory;
import dev.crossfade.cli.roll.plan.Kind;
import dev.crossfade.cli.roll.plan.Member;
import dev.crossfade.cli.roll.plan.Planner;
import dev.crossfade.cli.roll.plan.RollPlan;
import dev.crossfade.cli.roll.plan.Service;
import dev.crossfade.cli.roll.plan.Target;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * A cluster on a simulated clock, for the real planner, executor and journal. It knows nothing of
 * Hadoop but that a restart takes time, and it notes each thing that a roll must never do.
 */
final class Simulation implements Fleet, Commands, Ticker, Recorder.Listener {
  static final String OLD = "2.7.3";
  static final String NEW = "3.3.6";

  final Limits limits = new Limits();
  final Map<Member, Process> processes = new LinkedHashMap<>();
  final List<Service> services = new ArrayList<>();
  final List<String> commandsRun = new ArrayList<>();
  final List<String> harm = new ArrayList<>();
  final Set<String> borrowed = new HashSet<>();
  long restartMillis = 60_000;
  long missingBlocks;
  double freePercent = 50;
  boolean pauseWanted;

  /** Called before each thing that takes effect. It may throw, as the tool's death. */
  Runnable beforeEffect = () -> {};

  Consumer<Event> afterEvent = event -> {};

  private final RollFolder folder;
  private long now = 1_800_000_000_000L;

  static final class Process {
    String installed = OLD;
    String running = OLD;
    long servesAt;
    boolean active;
    int startsToFail;
    String hangsAt = "";
    int starts;
  }

  /** Two NameNodes with ZKFCs, three JournalNodes, two ResourceManagers, and workers. */
  Simulation(Path state, int workers, int racks) {
    folder = new RollFolder(state);
    for (int i = 1; i <= 3; i++) {
      add(Member.at(Kind.JOURNALNODE, "", "j" + i + ":8485"));
    }
    for (int i = 1; i <= 2; i++) {
      Member nameNode = Member.at(Kind.NAMENODE, "main", "m" + i + ":8020");
      add(nameNode).active = i == 1;
      add(new Member(Kind.ZKFC, "main", nameNode.host, "m" + i + ":8019", nameNode.id, "", ""));
      add(Member.at(Kind.RESOURCEMANAGER, "", "m" + i + ":8088")).active = i == 1;
    }
    add(Member.at(Kind.HISTORYSERVER, "", "m2:19888"));
    for (int i = 0; i < workers; i++) {
      add(Member.at(Kind.DATANODE, "", "w" + i + ":50010").in("/rack-" + i % racks));
      add(Member.at(Kind.NODEMANAGER, "", "w" + i + ":8042").in("/default-rack"));
    }
  }

  Process add(Member member) {
    return processes.computeIfAbsent(member, first -> new Process());
  }

  Process at(String address) {
    return processes.get(
        processes.keySet().stream()
            .filter(member -> member.address.equals(address))
            .findAny()
            .orElseThrow());
  }

  RollPlan plan(Goal goal) throws IOException {
    Inventory cluster = new Inventory();
    processes.forEach(
        (member, process) -> {
          boolean dead = member.role.isWorker() && process.running.isEmpty();
          if (member.role != Kind.SERVICE) {
            (dead ? cluster.dead : cluster.members).add(member.running(process.running));
          }
          if (process.active) {
            cluster.active.add(member);
          }
        });
    folder.latest().ifPresent(state -> state.unsure().forEach(cluster::addUnsure));
    return new Planner(goal, goal == Goal.DOWNGRADE ? OLD : NEW, cluster, EnumSet.allOf(Kind.class))
        .plan(limits.batch, services);
  }

  boolean run(Goal goal) throws IOException {
    folder.lock().close();
    folder.begin(plan(goal)).close();
    return resume();
  }

  boolean resume() throws IOException {
    try (Journal journal = folder.reopen()) {
      return new Executor(this, this, limits, new Recorder(journal, this, this, this)).run();
    }
  }

  RollFolder folder() {
    return folder;
  }

  Set<String> versions() {
    return processes.values().stream().map(process -> process.running).collect(toSet());
  }

  private boolean serves(Member member) {
    Process process = processes.get(member);
    return !process.running.isEmpty() && now >= process.servesAt;
  }

  private List<Member> peersOf(Member member) {
    return processes.keySet().stream()
        .filter(other -> other.role == member.role && !other.equals(member))
        .toList();
  }

  @Override
  public Running begin(String verb, Member member, Target target) {
    beforeEffect.run();
    Process process = add(member);
    commandsRun.add(verb + " " + member);
    boolean hangs = process.hangsAt.equals(verb);
    if (!hangs) {
      obey(verb, member, process, target);
    }
    return ended(hangs, verb.equals(PROBE) && !serves(member));
  }

  private void obey(String verb, Member member, Process process, Target target) {
    if (verb.equals(STOP)) {
      noteHarmOfStopping(member, process);
      crash(member);
    } else if (verb.equals(SWITCH)) {
      process.installed = target.version;
    } else if (verb.equals(START) || verb.equals(RESTART)) {
      if (verb.equals(START) && !process.running.isEmpty()) {
        harm.add("started twice: " + member);
      }
      if (member.role == Kind.DATANODE
          && process.installed.equals(NEW)
          && !target.arguments.equals(Names.AGENT_GUARD)) {
        harm.add("unguarded: " + member);
      }
      process.starts++;
      process.running =
          process.startsToFail-- > 0
              ? ""
              : verb.equals(RESTART) ? target.version : process.installed;
      process.servesAt = now + restartMillis;
    }
  }

  private void noteHarmOfStopping(Member member, Process process) {
    if (!serves(member)) {
      return;
    }
    if (member.role == Kind.NAMENODE && process.active) {
      harm.add("stopped while active: " + member);
    }
    boolean peerIsDown =
        member.role != Kind.ZKFC
            && member.role != Kind.NODEMANAGER
            && peersOf(member).stream()
                .anyMatch(
                    other ->
                        !serves(other)
                            && (member.role.isMaster()
                                || (!other.domain.equals(member.domain)
                                    && processes.get(other).startsToFail <= 0
                                    && processes.get(other).starts > 0)));
    if (peerIsDown) {
      harm.add("stopped while a peer was down: " + member);
    }
  }

  void crash(Member member) {
    Process process = processes.get(member);
    process.running = "";
    if (process.active) {
      handOver(member);
    }
  }

  private void handOver(Member member) {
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
  public Set<Member> answering(Collection<Member> members) {
    return members.stream()
        .filter(member -> !processes.get(member).running.isEmpty())
        .collect(toSet());
  }

  @Override
  public Set<Member> lost(Collection<Member> members) {
    return members.stream()
        .filter(member -> processes.get(member).running.isEmpty())
        .collect(toSet());
  }

  @Override
  public Map<Member, String> unhealthy(Map<Member, Target> members) {
    return members.keySet().stream()
        .filter(
            member ->
                !serves(member) || !members.get(member).isMetBy(processes.get(member).running))
        .collect(toMap(member -> member, member -> "it does not serve"));
  }

  @Override
  public Map<Member, String> obstacles(
      List<Member> members, Set<Member> down, Optional<Ledger> ledger) throws IOException {
    Map<Member, String> obstacles = new HashMap<>();
    for (Member member : members) {
      if (member.role.isMaster()
          && member.role != Kind.ZKFC
          && !peersOf(member).stream().allMatch(this::serves)) {
        obstacles.put(member, "a peer does not serve");
      } else if (member.role == Kind.NAMENODE && processes.get(member).active) {
        handOver(member);
      } else if (member.address.equals("w1:50010")) {
        ledger.orElseThrow().borrow("a file", "1");
        beforeEffect.run();
        borrowed.add("a file");
      }
    }
    return obstacles;
  }

  @Override
  public void repay(String subject, String formerValue) {
    beforeEffect.run();
    borrowed.remove(subject);
  }

  @Override
  public void warn(Collection<Member> members, Goal goal) {}

  @Override
  public Vitals vitals() {
    return new Vitals(missingBlocks, freePercent);
  }

  @Override
  public boolean prepare() {
    commandsRun.add("prepare");
    return true;
  }

  @Override
  public void finalizeUpgrade() {
    harm.add("finalized unasked");
  }

  @Override
  public void check() {}

  @Override
  public long[] jobs(long since) {
    return new long[2];
  }

  @Override
  public long millis() {
    return now;
  }

  @Override
  public void sleep(long millis) {
    now += millis;
  }

  @Override
  public void recorded(Event event, RollState state) {
    afterEvent.accept(event);
    if (event.type != Event.Mark.SAMPLE) {
      beforeEffect.run();
    }
  }

  @Override
  public void waiting(String reason) {}

  @Override
  public boolean wantsPause() {
    return pauseWanted;
  }
}
