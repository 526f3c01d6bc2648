package dev.crossfade.roll.rehearsal;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.ClusterFile;
import dev.crossfade.roll.Roll;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.roll.run.Recorder;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import dev.crossfade.sandbox.jobs.PairedWordCount;
import dev.crossfade.sandbox.jobs.PlainWordCount;
import dev.crossfade.sandbox.jobs.SteadyClient;
import dev.crossfade.selector.CrossfadeException;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.function.Consumer;

/** The steps of a rehearsal: which work runs while which roll goes on. */
final class Rehearsal {
  private final RehearsalCluster stage;
  private final Sandbox sandbox;
  private final Consumer<String> progress;
  private final Jobs jobs;

  /** What to do at a step of a roll. */
  private interface Cue {
    void at(Step step) throws IOException;
  }

  Rehearsal(RehearsalCluster stage, Consumer<String> progress) {
    this.stage = stage;
    this.sandbox = stage.sandbox;
    this.progress = progress;
    this.jobs = new Jobs(stage, progress);
  }

  @SuppressWarnings("try") // The lock is held, and not used.
  RehearsalResult run(boolean downgrade, Roll.ReportWriter reportWriter) throws IOException {
    Path stop = sandbox.directory().resolve("stop-the-client");
    JavaProcess client =
        sandbox
            .client(stage.older)
            .addJar(OwnJars.jarOf(SteadyClient.class))
            .run(SteadyClient.class.getName(), stop.toString());
    Wait.until(
        "the steady client",
        () -> !client.isAlive() || client.output().contains(SteadyClient.READY));
    try (Roll roll = new Roll(ClusterFile.read(stage.clusterFile()), reportWriter);
        Closeable lock = roll.directory().lock()) {
      boolean ha = sandbox.all(Role.NAME_NODE).size() > 1;
      if (ha) {
        rollUnderJobs(roll, Goal.UPGRADE);
      } else {
        roll(roll, Goal.UPGRADE, this::holdAJob);
      }
      if (downgrade) {
        rollUnderJobs(roll, Goal.DOWNGRADE);
        rollUnderJobs(roll, Goal.UPGRADE);
      }
      if (stage.plugin.isPresent()) {
        progress.accept("crossfade roll finalize");
        roll.finalizeUpgrade();
      }
    }
    Files.createFile(stop);
    if (stage.plugin.isPresent()) {
      new RehearsalRamp(stage, jobs, progress).run();
    } else {
      jobs.run("YARN application after the roll", PlainWordCount.class, stage.older, stage.newer);
    }
    jobs.run(
        "MapReduce after the switch",
        PairedWordCount.class,
        stage.older,
        stage.newer,
        ordinaryIfCrowded());
    boolean clean = client.exitCode() == 0;
    return new RehearsalResult(
        jobs.outcomes(), client.output().trim().replaceFirst("(?s).*\n", ""), clean);
  }

  private String[] ordinaryIfCrowded() {
    return sandbox.all(Role.NODE_MANAGER).size() > 2 ? Jobs.ordinary() : new String[0];
  }

  /**
   * Keeps tasks running on both nodes across each phase, and tries mixed nodes after the canary.
   */
  private void holdAJob(Step step) throws IOException {
    if (step.number == 1) {
      jobs.hold("MapReduce across upgrade of the masters", stage.older);
    } else if (step.action == Step.Action.RESTART && step.phase.equals(Planner.CANARY)) {
      jobs.release();
      jobs.hold("MapReduce across upgrade of one worker", stage.older);
    } else if (step.action == Step.Action.RESTART && step.members.get(0).role.isWorker()) {
      jobs.release();
      jobs.run("MapReduce on mixed nodes", PairedWordCount.class, stage.older, stage.older);
      jobs.run("MapReduce on mixed nodes", PairedWordCount.class, stage.newer, stage.newer);
      jobs.run("YARN application on mixed nodes", PlainWordCount.class, stage.older, stage.older);
      jobs.hold("MapReduce across upgrade of the other", stage.newer);
    }
  }

  private void rollUnderJobs(Roll roll, Goal goal) throws IOException {
    jobs.keepSubmitting("MapReduce during the " + goal);
    roll(roll, goal, step -> {});
  }

  private void roll(Roll roll, Goal goal, Cue cue) throws IOException {
    // Stock Hadoop 3 takes no job from its own client while HDFS's upgrade is open.
    RollPlan plan =
        stage.plugin.isPresent()
            ? roll.plan(goal, RollMember.ROLES)
            : roll.plan(goal, EnumSet.of(Role.RESOURCE_MANAGER, Role.NODE_MANAGER)).withoutAgent();
    progress.accept("crossfade roll " + (goal == Goal.UPGRADE ? "run" : goal));
    boolean finished = roll.start(plan, listenerFor(cue));
    jobs.release();
    if (!finished) {
      throw new CrossfadeException(
          "the roll has paused, as " + roll.directory().read().pause().orElse(""));
    }
  }

  private Recorder.Listener listenerFor(Cue cue) {
    return new Recorder.Listener() {
      @Override
      public void recorded(Event event, RollState state) throws IOException {
        if (event.type == Event.Mark.STEP_BEGAN) {
          Step step = state.plan.steps.get(Integer.parseInt(event.subject) - 1);
          cue.at(step);
          if (step.action != Step.Action.CHECK) {
            progress.accept("  " + step);
          }
        }
      }

      @Override
      public void waiting(String reason) {}

      @Override
      public void told(String news) {
        progress.accept("    " + news);
      }

      @Override
      public boolean wantsPause() {
        return false;
      }
    };
  }
}
