package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Journal;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Service;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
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
  final Set<String> unreverted = new HashSet<>();

  final Map<RollMember, String> noWayBack = new HashMap<>();

  String checkpointFailure = "";
  long missingBlocks;
  double freePercent = 50;
  boolean pauseWanted;

  Consumer<Event> afterEvent = event -> {};

  /** What the tool's host gets in place of a daemon's own answer, if anything. */
  Function<RollMember, Optional<Liveness>> network = member -> Optional.empty();

  private final RollDirectory directory;

  Simulation(Path state, int workers, int racks) {
    super(workers, racks);
    directory = new RollDirectory(state);
  }

  RollPlan plan(Goal goal) throws IOException {
    Inventory cluster = new Inventory();
    processes.forEach(
        (member, process) -> {
          boolean dead = member.role.isWorker() && process.running.isEmpty();
          if (member.role != Role.SERVICE) {
            (dead ? cluster.dead : cluster.members).add(member.running(process.running));
          }
          if (process.active) {
            cluster.active.add(member);
          }
        });
    directory.latest().ifPresent(state -> state.unsure().forEach(cluster::addUnsure));
    return new Planner(goal, goal == Goal.DOWNGRADE ? OLD : NEW, cluster, RollMember.ROLES)
        .plan(limits.batch, services);
  }

  boolean run(Goal goal) throws IOException {
    directory.lock().close();
    directory.begin(plan(goal)).close();
    return resume();
  }

  boolean resume() throws IOException {
    try (Journal journal = directory.reopen()) {
      return new RollExecutor(this, this, limits, new Recorder(journal, this, this, this)).run();
    }
  }

  RollDirectory directory() {
    return directory;
  }

  String pause() throws IOException {
    return directory.read().pause().orElseThrow();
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
    health();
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
    return masters(Role.NAME_NODE).stream().anyMatch(this::isSeenServing);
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
      List<RollMember> members, Set<RollMember> down, Optional<UndoLog> undoLog)
      throws IOException {

    Map<RollMember, String> obstacles = new HashMap<>();
    for (RollMember member : members) {
      RollMember master = member.role == Role.FAILOVER_CONTROLLER ? memberAt(member.id) : member;
      if (member.role.isMaster() && !peersOf(master).stream().allMatch(this::isSeenServing)) {
        obstacles.put(member, "a peer does not serve");
      } else if (master.role == Role.NAME_NODE && processes.get(master).active) {
        undoLog.ifPresentOrElse(
            mayAct -> handOver(master), () -> obstacles.put(member, "it is active"));
      } else if (member.address.equals("w1:50010") && undoLog.isPresent()) {
        undoLog.get().record("a file", "1");
        beforeEffect.run();
        unreverted.add("a file");
      }
    }
    return obstacles;
  }

  @Override
  public void revert(String subject, String formerValue) {
    beforeEffect.run();
    unreverted.remove(subject);
  }

  @Override
  public void prepareForStop(Collection<RollMember> members) {}

  @Override
  public HdfsHealth health() throws IOException {
    for (Role role : List.of(Role.NAME_NODE, Role.RESOURCE_MANAGER)) {
      Reasons.require(
          masters(role).stream().anyMatch(this::isSeenServing), "no " + role + " answers");
    }
    return new HdfsHealth(missingBlocks, freePercent);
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
