package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.Reasons.attempt;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs the open steps of a journal. Any step can be begun again after a crash. */
public final class RollExecutor {
  private final ClusterAdmin admin;
  private final Commands commands;
  private final Limits limits;
  private final Recorder recorder;
  private final RollState state;
  private final RollRun run;

  public RollExecutor(ClusterAdmin admin, Commands commands, Limits limits, Recorder recorder) {
    this.admin = admin;
    this.commands = commands;
    this.limits = limits;
    this.recorder = recorder;
    this.state = recorder.state;
    this.run = new RollRun(admin, commands, limits, recorder);
  }

  /** Returns whether the roll is finished. Otherwise it is paused, and the journal says why. */
  public boolean run() throws IOException {
    recorder.record(Mark.RUNNING, "", "");
    // If a crash has left it on, HDFS takes no writes. Should this fail, the next step tries too.
    attempt(run.changes::leaveSafeMode);
    recorder.network.check();
    recorder.sample();
    try {
      for (Step step : openStepsByUrgency()) {
        recorder.pauseIfDue();
        recorder.record(Mark.STEP_BEGAN, step.number, "");
        perform(step);
        recorder.record(Mark.STEP_DONE, step.number, "");
      }
      run.budget.requireNone("all steps have run, but ");
      await("undoing its changes", run.changes::revertAll);
    } catch (Pause pause) {
      recorder.record(Mark.PAUSED, "", pause.getMessage() + revertBeforePause());
      return false;
    }
    recorder.sample();
    recorder.record(Mark.FINISHED, "", "");
    return true;
  }

  /**
   * A daemon that a roll has left down, or a master that it has left broken, comes first, as the
   * checks of earlier steps may need it. {@link DaemonMonitor} starts masters whose turn is to
   * come.
   */
  private List<Step> openStepsByUrgency() {
    List<RollMember> touched = state.plan.members();
    touched.removeIf(
        member ->
            member.role == Role.SERVICE
                || member.role == Role.SECONDARY_NAME_NODE
                || state.isSettled(member)
                || !(state.hasBegun(member)
                    || (state.plan.goal == Goal.DOWNGRADE && member.version.isEmpty())));
    Map<RollMember, Liveness> answers = admin.probe(touched);
    Target anyVersion = new Target("", "", false, false);
    List<RollMember> urgent = new ArrayList<>();
    for (RollMember member : touched) {
      if (answers.get(member) == Liveness.DOWN
          || (state.isBrokenMaster(member) && !run.restarts.serves(member, anyVersion))) {
        urgent.add(member);
      }
    }
    List<Step> steps = new ArrayList<>(state.openSteps());
    steps.sort(Comparator.comparing(step -> Collections.disjoint(step.members, urgent)));
    return steps;
  }

  /** Returns a sentence on what is left. Only safe mode is worth waiting for. */
  private String revertBeforePause() throws IOException {
    long deadline = recorder.now() + limits.start.toMillis();
    while (attempt(run.changes::leaveSafeMode).isPresent() && recorder.now() < deadline) {
      recorder.rest("the end of safe mode");
    }
    return attempt(run.changes::revertAll).map(why -> ". Not yet undone: " + why).orElse("");
  }

  private void perform(Step step) throws IOException, Pause {
    switch (step.action) {
      case PREPARE:
        await("the rollback image", () -> prepare(step));
        break;
      case STOP:
        stop(step.members.get(0));
        break;
      case RESTART:
        new Batch(step, run).restart();
        break;
      case CHECK:
        await("the service check", () -> checkServices(step));
        runOperatorsCheck(step.phase);
        recorder.applications.pauseIfFailing(limits.failedApplications);
        break;
      case FINALIZE:
        run.budget.requireNone("it does not finalize while ");
        await("the finalize", admin::finalizeUpgrade);
        break;
    }
  }

  private void prepare(Step step) throws IOException, Pause {
    run.monitor.reviveLost(step);
    run.changes.leaveSafeMode();
    boolean isWritten;
    try {
      isWritten = admin.prepare(run.changes);
    } catch (IOException e) {
      attempt(run.changes::leaveSafeMode);
      throw e;
    }
    run.changes.leaveSafeMode();
    Reasons.require(isWritten, "it is not written yet");
  }

  private void checkServices(Step step) throws IOException, Pause {
    run.monitor.reviveLost(step);
    admin.check();
  }

  private void stop(RollMember member) throws IOException, Pause {
    Optional<String> failure =
        recorder.despiteCuts(
            () -> {
              Restart stop =
                  run.restarts.of(
                      member, state.plan.before(member), Restart.stagesOf(member).subList(0, 2));
              run.restarts.drive(Collections.singletonList(stop), ended -> {});
              return stop.failure();
            });
    if (failure.isPresent()) {
      throw new Pause(member + ": " + failure.get());
    }
  }

  private void runOperatorsCheck(String phase) throws IOException, Pause {
    Optional<String> failure =
        recorder.despiteCuts(
            () ->
                recorder.awaitCommand(
                    "the check command", limits.health, commands.beginCheck(phase)));
    if (failure.isPresent()) {
      throw new Pause("the check " + failure.get());
    }
  }

  private void await(String what, Reasons.Attempt<Pause> condition) throws IOException, Pause {
    recorder.await(what, limits.health, condition);
  }
}
