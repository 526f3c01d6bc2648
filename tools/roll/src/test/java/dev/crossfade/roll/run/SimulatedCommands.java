package dev.crossfade.roll.run;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.SimulatedProcess.Flaw;
import dev.crossfade.selector.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The operator's commands, on a simulated cluster. */
class SimulatedCommands extends SimulatedCluster implements Commands {
  /** What becomes of one command. */
  enum Fate {
    WORKS,
    FAILS,
    /** It takes effect, and its connection breaks before the answer. */
    SEEMS_TO_FAIL,
    SEEMS_TO_WORK,
    HANGS
  }

  final List<String> commandsRun = new ArrayList<>();
  Function<String, Fate> fate = verb -> Fate.WORKS;
  boolean hasStatusCommand;

  /** Called before each thing that takes effect. It may throw, as the tool's death. */
  Runnable beforeEffect = () -> {};

  /** Only wrong answers excuse the start of a daemon that runs, or the stop of one that loads. */
  boolean getsWrongAnswers;

  SimulatedCommands(boolean hasPairs, int workers, int racks) {
    super(hasPairs, workers, racks);
  }

  @Override
  public boolean has(String verb, RollMember member) {
    return !verb.equals(STATUS) || hasStatusCommand;
  }

  @Override
  public Running begin(String verb, RollMember member, Target target) {
    beforeEffect.run();
    SimulatedProcess process = add(member);
    commandsRun.add(verb + " " + member);
    Fate met = process.hangsAt.equals(verb) ? Fate.HANGS : fate.apply(verb);
    int exitCode = met == Fate.WORKS || met == Fate.SEEMS_TO_FAIL ? obey(verb, member, target) : 0;
    return ended(met, exitCode);
  }

  private int obey(String verb, RollMember member, Target target) {
    SimulatedProcess process = processes.get(member);
    switch (verb) {
      case STOP -> {
        // A roll that turns around restarts what the last one has left half done, as it is.
        boolean showsProgress =
            isLoading(process) && !process.has(Flaw.FORBIDS) && !getsWrongAnswers;
        if (showsProgress && !member.version.isEmpty()) {
          harm.add("stopped while it was loading: " + process);
        }
        stop(process);
      }
      case SWITCH -> process.installed = target.version;
      case START -> {
        return launch(process, target);
      }
      case RESTART -> start(process, target.version);
      case STATUS -> {
        return process.runs() ? 0 : 3;
      }
      case PROBE -> {
        return serves(process) ? 0 : 1;
      }
      case CHECK_IMAGE -> {
        return process.imageFails ? 1 : 0;
      }
      default -> {}
    }
    return 0;
  }

  boolean isLoading(SimulatedProcess process) {
    return process.member.role == Role.NAME_NODE
        && process.runs()
        && millis() >= process.opensAt
        && !serves(process)
        && process.servesAt != SimulatedProcess.NEVER;
  }

  private int launch(SimulatedProcess process, Target target) {
    if (process.runs()) {
      if (!getsWrongAnswers) {
        harm.add("started twice: " + process);
      }
      return 1;
    }
    if (process.member.role == Role.DATA_NODE
        && process.installed.equals(NEW)
        && !target.arguments.equals(Names.AGENT_GUARD)) {
      harm.add("unguarded: " + process);
    }
    start(process, process.installed);
    return 0;
  }

  @Override
  public Running beginCheck(String phase) {
    return ended(fate.apply("check"), 0);
  }

  private static Running ended(Fate met, int exitCode) {
    return new Running() {
      @Override
      public boolean isOver() {
        return met != Fate.HANGS;
      }

      @Override
      public int exitCode() {
        return met == Fate.FAILS || met == Fate.SEEMS_TO_FAIL ? 255 : exitCode;
      }

      @Override
      public Optional<String> lastError() {
        return Optional.of("'FATAL no such codec'").filter(line -> exitCode == 3);
      }

      @Override
      public void abort() {}
    };
  }
}
