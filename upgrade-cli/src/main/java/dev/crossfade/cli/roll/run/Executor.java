package dev.crossfade.cli.roll.run;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cli.roll.journal.Event.Mark;
import dev.crossfade.cli.roll.journal.RollState;
import dev.crossfade.cli.roll.plan.Goal;
import dev.crossfade.cli.roll.plan.Kind;
import dev.crossfade.cli.roll.plan.Member;
import dev.crossfade.cli.roll.plan.Planner;
import dev.crossfade.cli.roll.plan.RollPlan;
import dev.crossfade.cli.roll.plan.Step;
import dev.crossfade.cli.roll.plan.Target;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Runs the open steps of a journal. Any step can be begun again after a crash. */
public final class Executor {
  private static final int ATTEMPTS = 2;

  private final Fleet fleet;
  private final Commands commands;
  private final Limits limits;
  private final Recorder recorder;
  private final RollState state;
  private final RollPlan plan;
  private final Restarts restarts;

  /** Those that this run has given up on. The next run tries them again. */
  private final Set<Member> failed = new LinkedHashSet<>();

  public Executor(Fleet fleet, Commands commands, Limits limits, Recorder recorder) {
    this.fleet = fleet;
    this.commands = commands;
    this.limits = limits;
    this.recorder = recorder;
    this.state = recorder.state;
    this.plan = state.plan;
    this.restarts = new Restarts(fleet, recorder);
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
      if (!failed.isEmpty()) {
        throw stayDown("all steps have run, but ");
      }
      await("undoing its changes", this::repay);
    } catch (Pause pause) {
      String left = attempt(this::repay).map(why -> ". Not yet undone: " + why).orElse("");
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
            "the rollback image", () -> Reasons.require(fleet.prepare(), "it is not written yet"));
        break;
      case STOP:
        stop(step.members.get(0));
        break;
      case RESTART:
        restart(step);
        break;
      case CHECK:
        reviveLost(step);
        await("the service check", fleet::check);
        runOperatorsCheck(step.phase);
        break;
      case FINALIZE:
        if (!failed.isEmpty()) {
          throw stayDown("it does not finalize while ");
        }
        await("the finalize", fleet::finalizeUpgrade);
        break;
    }
  }

  private void stop(Member member) throws IOException, Pause {
    Restart stop = restartOf(member, plan.before(member), Restart.stagesOf(member).subList(0, 2));
    restarts.drive(Collections.singletonList(stop), started -> {}, ended -> {});
    if (stop.failure().isPresent()) {
      throw new Pause(member + ": " + stop.failure().get());
    }
  }

  /** Takes the batch in as many rounds as safety and failures demand. */
  private void restart(Step step) throws IOException, Pause {
    Map<Member, Integer> attempts = new HashMap<>();
    awaitThoseStarted(step);
    for (List<Member> left = leftOf(step); !left.isEmpty(); left = leftOf(step)) {
      List<Member> cleared = clear(step, left);
      cleared.forEach(member -> recorder.record(Mark.BEGAN, member, ""));
      attempt(() -> fleet.warn(cleared, plan.goal));
      restarts.drive(
          cleared.stream()
              .map(member -> restartOf(member, plan.after(member), Restart.stagesOf(member)))
              .collect(toList()),
          started -> recorder.record(Mark.STARTED, started.member, ""),
          ended -> settle(ended, attempts.merge(ended.member, 1, Integer::sum) >= ATTEMPTS));
      checkBudget(step);
    }
  }

  /** After a crash, what was started needs no second restart. */
  private void awaitThoseStarted(Step step) throws IOException {
    List<Restart> started = new ArrayList<>();
    for (Member member : step.members) {
      if (state.is(member, Mark.STARTED)) {
        List<String> stages = Restart.stagesOf(member);
        started.add(
            restartOf(
                member, plan.after(member), stages.subList(stages.size() - 1, stages.size())));
      }
    }
    restarts.drive(started, again -> {}, ended -> settle(ended, false));
  }

  private List<Member> leftOf(Step step) {
    return step.members.stream()
        .filter(member -> !state.isSettled(member) && !failed.contains(member))
        .collect(toList());
  }

  private void settle(Restart restart, boolean isLastAttempt) {
    Optional<String> failure = restart.failure();
    if (failure.isPresent() && isLastAttempt) {
      failed.add(restart.member);
    }
    Mark unlucky = isLastAttempt ? Mark.FAILED : Mark.RETRYING;
    recorder.record(failure.isPresent() ? unlucky : Mark.DONE, restart.member, failure.orElse(""));
  }

  /** Waits until some may stop. Starting what is down already can only help, and never waits. */
  private List<Member> clear(Step step, List<Member> left) throws IOException, Pause {
    List<Member> cleared = new ArrayList<>(left);
    cleared.removeIf(
        member ->
            member.role == Kind.SERVICE
                || (member.role.isWorker() && !state.latest(member).isPresent()));
    cleared.removeAll(fleet.answering(cleared));
    long deadline = recorder.now() + limits.drain.toMillis();
    while (cleared.isEmpty()) {
      recorder.pauseIfAsked();
      reviveLost(step);
      await("the cluster", this::checkVitals);
      Optional<String> obstacle = attempt(() -> cleared.addAll(clearNow(left)));
      if (obstacle.isPresent() && recorder.now() > deadline) {
        throw new Pause("it is not safe to go on: " + obstacle.get());
      } else if (obstacle.isPresent()) {
        recorder.rest(obstacle.get());
      }
    }
    return cleared;
  }

  private List<Member> clearNow(List<Member> left) throws IOException {
    Map<Member, String> obstacles =
        fleet.obstacles(
            left,
            failed,
            Optional.of((subject, value) -> recorder.record(Mark.BORROWED, subject, value)));
    List<Member> cleared = new ArrayList<>(left);
    cleared.removeAll(obstacles.keySet());
    Reasons.require(!cleared.isEmpty(), left.get(0) + ": " + obstacles.get(left.get(0)));
    return cleared;
  }

  private void checkVitals() throws IOException, Pause {
    Fleet.Vitals vitals = fleet.vitals();
    long missing = vitals.missingBlocks - plan.missingBlocks;
    if (missing > limits.missingBlocks) {
      throw new Pause(
          missing
              + " more blocks are missing than at the start. See: hdfs fsck /"
              + " -list-corruptfileblocks");
    }
    boolean trashGrows = plan.goal == Goal.UPGRADE || plan.goal == Goal.COMMIT;
    if (trashGrows && vitals.freePercent < limits.freePercent) {
      throw new Pause(
          String.format(
              Locale.ROOT,
              "only %.1f%% of HDFS is free, and deleted blocks stay until the finalize. Set %s, or"
                  + " lower free-percent",
              vitals.freePercent,
              Names.TRASH_LIMIT));
    }
  }

  /** Starts the masters that have died, and the workers that have died since their restart. */
  private void reviveLost(Step step) throws IOException, Pause {
    List<Member> watched = plan.members();
    watched.removeIf(member -> step.members.contains(member) || !isWatched(member));
    List<Member> lost = new ArrayList<>();
    attempt(() -> lost.addAll(fleet.lost(watched)));
    List<Restart> revivals = new ArrayList<>();
    for (Member member : lost) {
      recorder.record(Mark.LOST, member, "");
      Target target = state.is(member, Mark.DONE) ? plan.after(member) : plan.before(member);
      revivals.add(restartOf(member, target, Restart.stagesOf(member)));
    }
    restarts.drive(
        revivals, started -> {}, ended -> ended.failure().ifPresent(why -> settle(ended, true)));
    checkBudget(step);
  }

  private boolean isWatched(Member member) {
    boolean waitsForItsTurn =
        member.role.isMaster()
            && member.role != Kind.SECONDARYNAMENODE
            && !member.version.isEmpty()
            && !state.latest(member).isPresent();
    return waitsForItsTurn || (member.role != Kind.SERVICE && state.is(member, Mark.DONE));
  }

  private void checkBudget(Step step) throws Pause {
    long hosts = failed.stream().map(member -> member.host).distinct().count();
    boolean isVital =
        failed.stream().anyMatch(member -> member.role.isMaster())
            || (step.phase.equals(Planner.CANARY) && hosts > 0)
            || (!step.members.isEmpty()
                && step.members.get(0).role == Kind.SERVICE
                && failed.containsAll(step.members));
    if (isVital || hosts > limits.failures) {
      throw stayDown("");
    }
  }

  private Pause stayDown(String lead) {
    return new Pause(
        failed.stream()
            .map(member -> member + " (" + state.latest(member).get().detail + ")")
            .collect(joining(", ", lead + "these have failed: ", "")));
  }

  private void runOperatorsCheck(String phase) throws IOException, Pause {
    Commands.Running check = commands.beginCheck(phase);
    long deadline = recorder.now() + limits.health.toMillis();
    while (!check.isOver()) {
      if (recorder.now() > deadline) {
        check.abort();
        throw new Pause("the check was killed after " + Durations.format(limits.health));
      }
      recorder.rest("the check command");
    }
    if (check.failure().isPresent()) {
      throw new Pause("the check " + check.failure().get());
    }
  }

  private void repay() throws IOException {
    for (Map.Entry<String, String> loan : state.loans().entrySet()) {
      fleet.repay(loan.getKey(), loan.getValue());
      recorder.record(Mark.REPAID, loan.getKey(), "");
    }
  }

  private Restart restartOf(Member member, Target target, List<String> stages) {
    return new Restart(member, target, stages, commands, limits, recorder.now());
  }

  /** Something that may work later if it throws an {@link IOException} now. */
  private interface Attempt<E extends Exception> {
    void run() throws IOException, E;
  }

  private void await(String what, Attempt<Pause> condition) throws IOException, Pause {
    long deadline = recorder.now() + limits.health.toMillis();
    for (Optional<String> problem = attempt(condition);
        problem.isPresent();
        problem = attempt(condition)) {
      if (recorder.now() > deadline) {
        throw new Pause("it gave up waiting for " + what + ": " + problem.get());
      }
      recorder.pauseIfAsked();
      recorder.rest(what + ": " + problem.get());
    }
  }

  private static <E extends Exception> Optional<String> attempt(Attempt<E> attempt) throws E {
    try {
      attempt.run();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(Reasons.of(e));
    }
  }
}
