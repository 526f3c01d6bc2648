package dev.crossfade.roll.run;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.EventLog;
import dev.crossfade.roll.journal.Journal;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Service;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** The real planner and executor on a simulated cluster, with a journal in memory. */
final class Simulation extends SimulatedAdmin implements Recorder.Listener, EventLog {
  final Limits limits = new Limits();
  final List<Service> services = new ArrayList<>();
  boolean pauseWanted;
  Consumer<Event> afterEvent = event -> {};

  /** Through which the executor asks its questions. */
  ClusterAdmin admin = this;

  private RollState state;

  Simulation(boolean hasPairs, int workers, int racks) {
    super(hasPairs, workers, racks);
  }

  RollPlan plan(Goal goal) {
    Inventory cluster = new Inventory();
    for (SimulatedProcess process : processes.values()) {
      RollMember member = process.member;
      // A ZKFC cannot tell its version.
      boolean followsNameNode = member.role == Role.FAILOVER_CONTROLLER && process.runs();
      String version = (followsNameNode ? pairedWith(process, Role.NAME_NODE) : process).running;
      if (member.role != Role.SERVICE) {
        (member.role.isWorker() && !process.runs() ? cluster.dead : cluster.members)
            .add(member.running(version));
      }
      if (process.active) {
        cluster.active.add(member);
      }
    }
    if (state != null) {
      state.unsure().forEach(cluster::addUnsure);
    }
    String version = goal == Goal.RESTART ? "" : goal == Goal.DOWNGRADE ? OLD : NEW;
    return new Planner(goal, version, cluster, RollMember.ROLES).plan(limits.batch, services);
  }

  /** As {@code Roll} does, it hands the last roll's changes on to the new one. */
  void begin(Goal goal) {
    Map<String, String> changes = state == null ? Map.of() : state.pendingReverts();
    state = new RollState(plan(goal));
    changes.forEach((subject, value) -> append(new Event(millis(), Mark.BORROWED, subject, value)));
  }

  boolean run(Goal goal) throws IOException {
    begin(goal);
    return resume();
  }

  boolean resume() throws IOException {
    return resume(this);
  }

  boolean resume(RollDirectory directory) throws IOException {
    try (Journal journal = directory.reopen()) {
      return resume(journal);
    }
  }

  private boolean resume(EventLog journal) throws IOException {
    return new RollExecutor(admin, this, limits, new Recorder(journal, admin, this, this)).run();
  }

  /** An operator who enters safe mode now cannot be told from the roll. */
  boolean owesSafeMode() {
    return state.pendingReverts().keySet().stream().anyMatch(subject -> !subject.equals(COPY));
  }

  String pause() {
    return state.pause().orElseThrow();
  }

  List<Event> events(Mark type) {
    return state.events().stream().filter(event -> event.type == type).toList();
  }

  @Override
  public void append(Event event) {
    state.apply(event);
  }

  @Override
  public RollState state() {
    return state;
  }

  @Override
  public void recorded(Event event, RollState current) {
    if (event.type == Mark.FAILED || event.type == Mark.RETRYING) {
      knownBroken.add(event.subject);
    } else if (event.type == Mark.DONE || event.type == Mark.PUT_BACK) {
      knownBroken.remove(event.subject);
    }
    if (event.type == Mark.DONE) {
      noteHarmOfGoingOn(event.subject);
    }
    afterEvent.accept(event);
    if (event.type != Mark.SAMPLE) {
      beforeEffect.run();
    }
  }

  private void noteHarmOfGoingOn(String key) {
    for (SimulatedProcess process : all(Role.NODE_MANAGER)) {
      if (!process.hasRunContainer && hasRoomForContainers && process.member.key().equals(key)) {
        harm.add("done before it ran a container: " + process);
      }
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
