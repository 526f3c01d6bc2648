package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Journal;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Kind;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Service;
import dev.crossfade.roll.plan.Target;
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
final class Simulation extends SimulatedDaemons implements ClusterAdmin, Recorder.Listener {
  final Limits limits = new Limits();
  final List<Service> services = new ArrayList<>();
  final Set<String> borrowed = new HashSet<>();

  final Map<RollMember, String> noWayBack = new HashMap<>();

  String checkpointFailure = "";
  long missingBlocks;
  double freePercent = 50;
  boolean pauseWanted;

  Consumer<Event> afterEvent = event -> {};

  /** What the tool's host gets in place of a daemon's own answer, if anything. */
  Function<RollMember, Optional<Liveness>> network = member -> Optional.empty();

  private final RollDirectory folder;

  Simulation(Path state, int workers, int racks) {
    super(workers, racks);
    folder = new RollDirectory(state);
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
      return new RollExecutor(this, this, limits, new Recorder(journal, this, this, this)).run();
    }
  }

  RollDirectory folder() {
    return folder;
  }

  String pause() throws IOException {
    return folder.read().pause().orElseThrow();
  }

  private boolean isSeenServing(RollMember member) {
    return serves(member) && network.apply(member).isEmpty();
  }

  @Override
  public Map<RollMember, Liveness> probe(Collection<RollMember> members) {

    Map<RollMember, Liveness> answers = new LinkedHashMap<>();
    for (RollMember member : members) {
      Process process = processes.get(member);
      boolean open = !process.running.isEmpty() && millis() >= process.opensAt;
      answers.put(member, network.apply(member).orElse(open ? Liveness.UP : Liveness.DOWN));
    }
    return answers;
  }

  @Override
  public Set<RollMember> heardByMasters(Collection<RollMember> members) throws IOException {
    vitals();
    return members.stream()
        .filter(member -> member.role.isWorker() && serves(member))
        .collect(toSet());
  }

  @Override
  public void checkpoint(RollMember nameNode) throws IOException {
    if (!processes.get(nameNode).active) {
      commandsRun.add("checkpoint " + nameNode);
      sleep(restartMillis);
      Reasons.require(checkpointFailure.isEmpty(), checkpointFailure);
    }
  }

  @Override
  public Map<RollMember, String> withoutWayBack(Collection<RollMember> members, String release) {
    return members.stream()
        .filter(noWayBack::containsKey)
        .collect(toMap(member -> member, noWayBack::get));
  }

  @Override
  public String versionOf(RollMember master) throws IOException {
    Reasons.require(isSeenServing(master), "it does not answer");
    return processes.get(master).running;
  }

  @Override
  public boolean hasActiveNameNode(String nameService) {
    return masters(Kind.NAMENODE).stream().anyMatch(this::isSeenServing);
  }

  @Override
  public Map<RollMember, String> unhealthy(Map<RollMember, Target> members) {
    return members.keySet().stream()
        .filter(
            member ->
                !isSeenServing(member)
                    || !members.get(member).isMetBy(processes.get(member).running))
        .collect(toMap(member -> member, member -> "it does not serve"));
  }

  @Override
  public Map<RollMember, String> obstacles(
      List<RollMember> members, Set<RollMember> down, Optional<Ledger> ledger) throws IOException {

    Map<RollMember, String> obstacles = new HashMap<>();
    for (RollMember member : members) {
      RollMember master = member.role == Kind.ZKFC ? memberAt(member.id) : member;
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
  public void warn(Collection<RollMember> members) {}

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
