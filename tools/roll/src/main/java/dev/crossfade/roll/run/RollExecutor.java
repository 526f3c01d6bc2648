package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.Reasons.attempt;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs the open steps of a journal. Any step can be begun again after a crash. */
public final class RollExecutor {
  private static final int ATTEMPTS = 2;

  private final ClusterAdmin admin;
  private final Commands commands;
  private final Limits limits;
  private final Recorder recorder;
  private final RollState state;
  private final RollPlan plan;
  private final Restarts restarts;
  private final FailureBudget budget;
  private final DaemonMonitor monitor;
  private final VersionChange versionChange;

  public RollExecutor(ClusterAdmin admin, Commands commands, Limits limits, Recorder recorder) {
    this.admin = admin;
    this.commands = commands;
    this.limits = limits;
    this.recorder = recorder;
    this.state = recorder.state;
    this.plan = state.plan;
    this.restarts = new Restarts(admin, commands, limits, recorder);
    this.budget = new FailureBudget(limits, recorder);
    this.monitor = new DaemonMonitor(admin, limits, recorder, restarts, budget);
    this.versionChange = new VersionChange(admin, commands, limits, recorder);
  }

  /** Returns whether the roll is finished. Otherwise it is paused, and the journal says why. */
  public boolean run() throws IOException {
    recorder.record(Mark.RUNNING, "", "");
    recorder.sample();
    try {
      for (Step step : state.openSteps()) {
        recorder.pauseIfAsked();
        recorder.record(Mark.STEP_BEGAN, step.number, "");
        perform(step);
        recorder.record(Mark.STEP_DONE, step.number, "");
      }
      budget.requireNone("all steps have run, but ");
      await("undoing its changes", this::revert);
    } catch (Pause pause) {
      String left = attempt(this::revert).map(why -> ". Not yet undone: " + why).orElse("");
      recorder.record(Mark.PAUSED, "", pause.getMessage() + left);
      return false;
    }
    recorder.sample();
    recorder.record(Mark.FINISHED, "", "");
    return true;
  }

  private void perform(Step step) throws IOException, Pause {
    switch (step.action) {
      case PREPARE:
        await(
            "the rollback image", () -> Reasons.require(admin.prepare(), "it is not written yet"));
        break;
      case STOP:
        stop(step.members.get(0));
        break;
      case RESTART:
        restart(step);
        break;
      case CHECK:
        monitor.reviveLost(step);
        await("the service check", admin::check);
        runOperatorsCheck(step.phase);
        break;
      case FINALIZE:
        budget.requireNone("it does not finalize while ");
        await("the finalize", admin::finalizeUpgrade);
        break;
    }
  }

  private void stop(RollMember member) throws IOException, Pause {
    Restart stop = restarts.of(member, plan.before(member), Restart.stagesOf(member).subList(0, 2));
    restarts.drive(Collections.singletonList(stop), started -> {}, ended -> {});
    if (stop.failure().isPresent()) {
      throw new Pause(member + ": " + stop.failure().get());
    }
  }

  /** Takes the batch in as many rounds as safety and failures demand. */
  private void restart(Step step) throws IOException, Pause {
    Map<RollMember, Integer> attempts = new HashMap<>();
    awaitThoseStarted(step);
    while (!leftOf(step).isEmpty()) {
      restarts.drive(
          nextRound(step),
          started -> recorder.record(Mark.STARTED, started.member, ""),
          ended -> settle(ended, attempts.merge(ended.member, 1, Integer::sum) >= ATTEMPTS));
      budget.check(step);
    }
  }

  /** After a crash, what was started needs no second restart. */
  private void awaitThoseStarted(Step step) throws IOException {
    List<Restart> started = new ArrayList<>();
    for (RollMember member : step.members) {
      if (state.is(member, Mark.STARTED)) {
        List<String> stages = Restart.stagesOf(member);
        started.add(
            restarts.of(
                member, plan.after(member), stages.subList(stages.size() - 1, stages.size())));
      }
    }
    restarts.drive(started, again -> {}, ended -> settle(ended, false));
  }

  private List<RollMember> leftOf(Step step) {
    return step.members.stream()
        .filter(member -> !state.isSettled(member) && !budget.failed().contains(member))
        .collect(toList());
  }

  private void settle(Restart restart, boolean isLastAttempt) {
    Optional<String> failure = restart.failure();
    if (failure.isPresent() && isLastAttempt) {
      budget.giveUp(restart.member, failure.get());
    } else {
      recorder.record(
          failure.isPresent() ? Mark.RETRYING : Mark.DONE, restart.member, failure.orElse(""));
    }
  }

  /** Waits until some may stop. What is down already waits for no other daemon. */
  private List<Restart> nextRound(Step step) throws IOException, Pause {
    Set<RollMember> checked = new HashSet<>();
    long deadline = recorder.now() + limits.drain.toMillis();
    while (true) {
      List<RollMember> daemons = leftOf(step);
      daemons.removeIf(member -> member.role == Role.SERVICE || monitor.waitsForItsTurn(member));
      List<RollMember> down = monitor.findDown(daemons);
      if (!down.isEmpty() || leftOf(step).isEmpty()) {
        Optional<RollMember> unchecked = nextToCheck(down, checked);
        if (unchecked.isPresent()) {
          versionChange.checkStopped(unchecked.get());
          continue;
        }
        return begin(down, thoseToStopAgain(down));
      }
      recorder.pauseIfAsked();
      monitor.reviveLost(step);
      await("the cluster", this::checkHdfsHealth);
      List<RollMember> cleared = new ArrayList<>();
      Optional<String> obstacle = attempt(() -> cleared.addAll(clearNow(leftOf(step))));
      if (obstacle.isPresent() && recorder.now() > deadline) {
        throw new Pause("it is not safe to go on: " + obstacle.get());
      } else if (obstacle.isPresent()) {
        recorder.rest(obstacle.get());
        continue;
      }
      Optional<RollMember> unchecked = nextToCheck(cleared, checked);
      if (!unchecked.isPresent()) {
        List<Restart> round = begin(cleared, cleared);
        admin.prepareForStop(cleared);
        return round;
      }
      // That takes minutes, so all is checked again after it.
      versionChange.checkRunning(unchecked.get());
      deadline = recorder.now() + limits.drain.toMillis();
    }
  }

  private Optional<RollMember> nextToCheck(List<RollMember> members, Set<RollMember> checked) {
    Optional<RollMember> next =
        members.stream()
            .filter(member -> !checked.contains(member) && versionChange.needsImageCheck(member))
            .findFirst();
    next.ifPresent(checked::add);
    return next;
  }

  private List<Restart> begin(List<RollMember> members, List<RollMember> toStop) {
    List<Restart> round = new ArrayList<>();
    for (RollMember member : members) {
      recorder.record(Mark.BEGAN, member, "");
      round.add(
          restarts.of(
              member,
              plan.after(member),
              toStop.contains(member) ? Restart.stagesOf(member) : Restart.stagesWithoutStop()));
    }
    return round;
  }

  /**
   * A start that went wrong may have left a process with no port, which a stop ends. But a closed
   * port may be a firewall's, so even that stop must pass the safety checks.
   */
  private List<RollMember> thoseToStopAgain(List<RollMember> down) {
    List<RollMember> touched = new ArrayList<>(down);
    touched.removeIf(member -> !state.hasBegun(member) && !member.version.isEmpty());
    try {
      touched.removeAll(admin.obstacles(touched, budget.failed(), Optional.empty()).keySet());
    } catch (IOException notKnownToBeSafe) {
      touched.clear();
    }
    return touched;
  }

  private List<RollMember> clearNow(List<RollMember> left) throws IOException {
    versionChange.requireWayBack(left);
    Map<RollMember, String> obstacles =
        admin.obstacles(
            left,
            budget.failed(),
            Optional.of((subject, value) -> recorder.record(Mark.BORROWED, subject, value)));
    List<RollMember> cleared = new ArrayList<>(left);
    cleared.removeAll(obstacles.keySet());
    Reasons.require(!cleared.isEmpty(), left.get(0) + ": " + obstacles.get(left.get(0)));
    return cleared;
  }

  private void checkHdfsHealth() throws IOException, Pause {
    ClusterAdmin.HdfsHealth health = admin.health();
    long missing = health.missingBlocks - plan.missingBlocks;
    if (missing > limits.missingBlocks) {
      throw new Pause(
          missing
              + " more blocks are missing than at the start. See: hdfs fsck /"
              + " -list-corruptfileblocks");
    }
    boolean trashGrows = plan.goal == Goal.UPGRADE || plan.goal == Goal.COMMIT;
    if (trashGrows && health.freePercent < limits.freePercent) {
      throw new Pause(
          String.format(
              Locale.ROOT,
              "only %.1f%% of HDFS is free, and deleted blocks stay until the finalize. Set %s, or"
                  + " lower free-percent",
              health.freePercent,
              Names.TRASH_LIMIT));
    }
  }

  private void runOperatorsCheck(String phase) throws IOException, Pause {
    Optional<String> failure =
        recorder.awaitCommand("the check command", limits.health, commands.beginCheck(phase));
    if (failure.isPresent()) {
      throw new Pause("the check " + failure.get());
    }
  }

  private void revert() throws IOException {
    for (Map.Entry<String, String> change : state.pendingReverts().entrySet()) {
      admin.revert(change.getKey(), change.getValue());
      recorder.record(Mark.REPAID, change.getKey(), "");
    }
  }

  private void await(String what, Reasons.Attempt<Pause> condition) throws IOException, Pause {
    recorder.await(what, limits.health, condition);
  }
}
