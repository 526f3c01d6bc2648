package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.Reasons.attempt;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Restarts the members of one step, in as many rounds as safety and failures demand. */
final class Batch {
  private static final int ATTEMPTS = 2;

  private final Step step;
  private final RollRun run;
  private final ClusterAdmin admin;
  private final Recorder recorder;
  private final RollState state;
  private final Map<RollMember, Integer> attempts = new HashMap<>();
  private final Map<RollMember, Integer> cuts = new HashMap<>();
  private final Map<String, Long> progressSince = new HashMap<>();
  private final Map<RollMember, String> logDirectories = new HashMap<>();

  /** Those whose last attempt has failed, and that get another. */
  private final Map<RollMember, Restart> retried = new LinkedHashMap<>();

  Batch(Step step, RollRun run) {
    this.step = step;
    this.run = run;
    this.admin = run.admin;
    this.recorder = run.recorder;
    this.state = recorder.state;
  }

  void restart() throws IOException, Pause {
    try {
      awaitThoseStarted();
      logDirectories.putAll(admin.logDirectories(left()));
      while (!left().isEmpty()) {
        List<Restart> round = nextRound();
        round.forEach(restart -> retried.remove(restart.member));
        run.restarts.drive(
            round,
            started -> recorder.record(Mark.STARTED, started.member, ""),
            ended -> conclude(ended, () -> retryOrGiveUp(ended)),
            this::reviveMasters);
        run.budget.check(step);
      }
    } catch (Pause pause) {
      retried.keySet().retainAll(left());
      if (retried.isEmpty()) {
        throw pause;
      }
      // No attempt follows after all, and they must not stay as they are.
      retried.values().forEach(run.budget::giveUp);
      run.budget.putBack();
      run.budget.requireNone(pause.getMessage() + ". Also, ");
    }
  }

  /** What an earlier run has started needs no second restart, unless it has stayed unhealthy. */
  private void awaitThoseStarted() throws IOException, Pause {
    List<Restart> started = new ArrayList<>();
    for (RollMember member : left()) {
      if (state.is(member, Mark.STARTED)
          || (state.wasStarted(member) && run.restarts.serves(member, state.plan.after(member)))) {
        started.add(awaitAgain(member));
      }
    }
    run.restarts.drive(
        started, again -> {}, ended -> conclude(ended, () -> retry(ended)), this::reviveMasters);
  }

  /** Else a master that dies during a batch of workers would stay down until they time out. */
  private boolean reviveMasters() throws IOException, Pause {
    return step.members.get(0).role.isWorker() && run.monitor.reviveLost(step);
  }

  /** Nothing unless it is a NameNode that says that it is starting. */
  private String progressOf(RollMember member) {
    try {
      return member.role == Role.NAME_NODE ? admin.startupProgress(member) : "";
    } catch (IOException noAnswer) {
      return "";
    }
  }

  private Restart awaitAgain(RollMember member) {
    return run.restarts.of(
        member,
        state.isBeingPutBack(member) ? state.plan.before(member) : state.plan.after(member),
        Restart.stagesAfterStart(member));
  }

  private List<RollMember> left() {
    return step.members.stream()
        .filter(member -> !state.isSettled(member) && !run.budget.failed().contains(member))
        .collect(toList());
  }

  private void conclude(Restart restart, Runnable onFailure) {
    RollMember member = restart.member;
    if (restart.failure().isPresent()) {
      onFailure.run();
    } else if (state.isBeingPutBack(member)) {
      recorder.record(Mark.PUT_BACK, member, member.version);
    } else {
      recorder.record(Mark.DONE, member, "");
    }
  }

  private void retryOrGiveUp(Restart restart) {
    RollMember member = restart.member;
    boolean isExcused =
        restart.wasCutShort() && cuts.merge(member, 1, Integer::sum) <= NetworkWatch.MOST_REPEATS;
    if (!isExcused
        && (attempts.merge(member, 1, Integer::sum) >= ATTEMPTS || prolongsOutage(member))) {
      run.budget.giveUp(restart);
    } else {
      retry(restart);
    }
  }

  private void retry(Restart restart) {
    retried.put(restart.member, restart);
    recorder.record(Mark.RETRYING, restart.member, restart.failure().orElse(""));
  }

  private boolean prolongsOutage(RollMember member) {
    return (member.role == Role.NAME_NODE || member.role == Role.RESOURCE_MANAGER)
        && run.putBack.appliesTo(member)
        && attempt(admin::health).isPresent();
  }

  /** Waits until some may stop. What is down already waits for no other daemon. */
  private List<Restart> nextRound() throws IOException, Pause {
    Set<RollMember> checked = new HashSet<>();
    long deadline = recorder.now() + run.limits.drain.toMillis();
    while (true) {
      List<RollMember> daemons = left();
      daemons.removeIf(
          member -> member.role == Role.SERVICE || run.monitor.waitsForItsTurn(member));
      List<RollMember> down = run.monitor.findDown(daemons);
      if (!down.isEmpty() || left().isEmpty()) {
        Optional<RollMember> unchecked = nextToCheck(down, checked);
        if (!unchecked.isPresent()) {
          return begin(down, run.stopCheck.thoseToStopAgain(down));
        }
        run.versionChange.checkStopped(unchecked.get());
        continue;
      }
      List<RollMember> found = left().stream().filter(this::isStillStarting).collect(toList());
      if (!found.isEmpty()) {
        return found.stream().map(this::awaitAgain).collect(toList());
      }
      recorder.pauseIfDue();
      run.monitor.reviveLost(step);
      List<RollMember> cleared = new ArrayList<>();
      List<RollMember> unchecked = new ArrayList<>();
      Optional<String> obstacle = attempt(() -> clear(checked, cleared, unchecked));
      if (obstacle.isPresent() && recorder.now() > deadline) {
        throw new Pause("it is not safe to go on: " + obstacle.get());
      } else if (obstacle.isPresent()) {
        recorder.rest(obstacle.get());
      } else if (unchecked.isEmpty()) {
        List<Restart> round = begin(cleared, cleared);
        run.stopCheck.announceStop(cleared);
        return round;
      } else {
        // That takes minutes, so all is checked again after it.
        run.versionChange.checkRunning(unchecked.get(0));
        deadline = recorder.now() + run.limits.drain.toMillis();
      }
    }
  }

  /** For one that is up. It was only out of sight, or the tool died just as it had started it. */
  private boolean isStillStarting(RollMember member) {
    Restart last = retried.get(member);
    if (last != null) {
      return last.isLost();
    }
    return (state.is(member, Mark.BEGAN) || state.isBeingPutBack(member))
        && !progressOf(member).isEmpty();
  }

  /** Finds those that may stop, or else a NameNode that must first have its image checked. */
  private void clear(Set<RollMember> checked, List<RollMember> cleared, List<RollMember> unchecked)
      throws IOException, Pause {
    List<RollMember> left = left();
    // A master that has failed may be the very reason why the cluster is unhealthy.
    if (!left.stream().allMatch(state::isBrokenMaster)) {
      requireHealthyCluster();
    }
    for (RollMember member : left) {
      requireNotLoading(member);
    }
    run.versionChange.requireDowngradable(left);
    long since = recorder.now();
    List<RollMember> safe = run.stopCheck.clear(left);
    nextToCheck(safe, checked).ifPresent(unchecked::add);
    if (unchecked.isEmpty()) {
      cleared.addAll(run.stopCheck.confirm(safe, since));
    }
  }

  /** The operator may have started it. One of unknown version is what a roll is to replace. */
  private void requireNotLoading(RollMember member) throws IOException {
    String progress =
        retried.containsKey(member) || member.version.isEmpty() ? "" : progressOf(member);
    if (!progress.isEmpty()) {
      long since = progressSince.computeIfAbsent(progress, first -> recorder.now());
      Reasons.require(
          recorder.now() - since > run.limits.start.toMillis(),
          member + " is starting, with " + progress);
    }
  }

  private void requireHealthyCluster() throws IOException, Pause {
    ClusterAdmin.HdfsHealth health = admin.health();
    long missing = health.missingBlocks - state.plan.missingBlocks;
    if (missing > run.limits.missingBlocks) {
      throw new Pause(
          missing
              + " more blocks are missing than at the start. See: hdfs fsck /"
              + " -list-corruptfileblocks");
    }
    boolean trashGrows = state.plan.goal == Goal.UPGRADE || state.plan.goal == Goal.COMMIT;
    if (trashGrows && health.freePercent < run.limits.freePercent) {
      throw new Pause(
          String.format(
              Locale.ROOT,
              "only %.1f%% of HDFS is free, and deleted blocks stay until the finalize. Set %s, or"
                  + " lower free-percent",
              health.freePercent,
              Names.TRASH_LIMIT));
    }
    recorder.applications.pauseIfFailing(run.limits.failedApplications);
  }

  private Optional<RollMember> nextToCheck(List<RollMember> members, Set<RollMember> checked) {
    Optional<RollMember> next =
        members.stream()
            .filter(
                member -> !checked.contains(member) && run.versionChange.needsImageCheck(member))
            .findFirst();
    next.ifPresent(checked::add);
    return next;
  }

  private List<Restart> begin(List<RollMember> members, List<RollMember> toStop) {
    List<Restart> round = new ArrayList<>();
    for (RollMember member : members) {
      recorder.record(Mark.BEGAN, member, logDirectories.getOrDefault(member, ""));
      round.add(
          run.restarts.of(
              member,
              state.plan.after(member),
              toStop.contains(member)
                  ? Restart.stagesOf(member)
                  : Restart.stagesWithoutStop(member)));
    }
    return round;
  }
}
