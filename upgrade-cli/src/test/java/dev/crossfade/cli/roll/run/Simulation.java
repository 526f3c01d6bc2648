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
import java.util.function.Function;

/** The real planner, executor and journal, with simulated daemons and a network before them. */
final class Simulation extends SimulatedDaemons implements Fleet, Recorder.Listener {
  final Limits limits = new Limits();
  final List<Service> services = new ArrayList<>();
  final Set<String> borrowed = new HashSet<>();

  final Map<Member, String> noWayBack = new HashMap<>();

  String checkpointFailure = "";
  long missingBlocks;
  double freePercent = 50;
  boolean pauseWanted;

  Consumer<Event> afterEvent = event -> {};

  /** What the tool's host gets in place of a daemon's own answer, if anything. */
  Function<Member, Optional<Liveness>> network = member -> Optional.empty();

  private final RollFolder folder;

  Simulation(Path state, int workers, int racks) {
    super(workers, racks);
    folder = new RollFolder(state);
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

  String pause() throws IOException {
    return folder.read().pause().orElseThrow();
  }

  private boolean isSeenServing(Member member) {
    return serves(member) && network.apply(member).isEmpty();
  }

  @Override
  public Map<Member, Liveness> probe(Collection<Member> members) {

    Map<Member, Liveness> answers = new LinkedHashMap<>();
    for (Member member : members) {
      Process process = processes.get(member);
      boolean open = !process.running.isEmpty() && millis() >= process.opensAt;
      answers.put(member, network.apply(member).orElse(open ? Liveness.UP : Liveness.DOWN));
    }
    return answers;
  }

  @Override
  public Set<Member> heardByMasters(Collection<Member> members) throws IOException {
    vitals();
    return members.stream()
        .filter(member -> member.role.isWorker() && serves(member))
        .collect(toSet());
  }

  @Override
  public void checkpoint(Member nameNode) throws IOException {
    if (!processes.get(nameNode).active) {
      commandsRun.add("checkpoint " + nameNode);
      sleep(restartMillis);
      Reasons.require(checkpointFailure.isEmpty(), checkpointFailure);
    }
  }

  @Override
  public Map<Member, String> withoutWayBack(Collection<Member> members, String release) {
    return members.stream()
        .filter(noWayBack::containsKey)
        .collect(toMap(member -> member, noWayBack::get));
  }

  @Override
  public String versionOf(Member master) throws IOException {
    Reasons.require(isSeenServing(master), "it does not answer");
    return processes.get(master).running;
  }

  @Override
  public boolean hasActiveNameNode(String nameService) {
    return masters(Kind.NAMENODE).stream().anyMatch(this::isSeenServing);
  }

  @Override
  public Map<Member, String> unhealthy(Map<Member, Target> members) {
    return members.keySet().stream()
        .filter(
            member ->
                !isSeenServing(member)
                    || !members.get(member).isMetBy(processes.get(member).running))
        .collect(toMap(member -> member, member -> "it does not serve"));
  }

  @Override
  public Map<Member, String> obstacles(
      List<Member> members, Set<Member> down, Optional<Ledger> ledger) throws IOException {

    Map<Member, String> obstacles = new HashMap<>();
    for (Member member : members) {
      Member master = member.role == Kind.ZKFC ? memberAt(member.id) : member;
      if (member.role.isMaster() && !peersOf(master).stream().allMatch(this::isSeenServing)) {
        obstacles.put(member, "a peer does not serve");
      } else if (master.role == Kind.NAMENODE && processes.get(master).active) {
        ledger.ifPresentOrElse(
            mayAct -> handOver(master), () -> obstacles.put(member, "it is active"));
      } else if (member.address.equals("w1:50010") && ledger.isPresent()) {
        ledger.get().borrow("a file", "1");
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
  public void warn(Collection<Member> members) {}

  @Override
  public Vitals vitals() throws IOException {
    for (Kind role : List.of(Kind.NAMENODE, Kind.RESOURCEMANAGER)) {
      Reasons.require(
          masters(role).stream().anyMatch(this::isSeenServing), "no " + role + " answers");
    }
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
  public void recorded(Event event, RollState state) {
    if (event.type == Event.Mark.FAILED) {
      givenUp.add(event.subject);
    }
    afterEvent.accept(event);
    if (event.type != Event.Mark.SAMPLE) {
      beforeEffect.run();
    }
  }

  @Override
  public void waiting(String reason) {}

  @Override
  public void told(String news) {}

  @Override
  public boolean wantsPause() {
    return pauseWanted;
  }
}
