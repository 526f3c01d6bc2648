package dev.crossfade.roll.run;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One attempt to take one member through its commands, until it serves. It never blocks. */
final class Restart {
  static final String AWAIT_DOWN = "await its end";
  static final String AWAIT_PORT = "await its port";
  static final String AWAIT_HEALTH = "await its health";

  final RollMember member;
  final Target target;
  private final Deque<String> stages;
  private final Commands commands;
  private final Limits limits;
  private Commands.@Nullable Running command;
  private long commandSince;
  private long stageSince;
  private long lastAnswer;
  private long refusingSince = Long.MAX_VALUE;
  private String complaint = "";
  private boolean failed;

  Restart(
      RollMember member,
      Target target,
      List<String> stages,
      Commands commands,
      Limits limits,
      long now) {
    this.member = member;
    this.target = target;
    this.stages = new ArrayDeque<>(stages);
    this.commands = commands;
    this.limits = limits;
    this.stageSince = now;
    this.lastAnswer = now;
  }

  /** The last of them changes nothing. */
  static List<String> stagesOf(RollMember member) {
    return member.role == Role.SERVICE
        ? Arrays.asList(Commands.DRAIN, Commands.RESTART, Commands.PROBE)
        : Arrays.asList(Commands.STOP, AWAIT_DOWN, Commands.SWITCH, Commands.START, AWAIT_HEALTH);
  }

  /** For a daemon that seems to be down, and would be missed if it were not. */
  static List<String> stagesWithoutStop() {
    return Arrays.asList(Commands.SWITCH, Commands.START, AWAIT_HEALTH);
  }

  boolean isAt(String stage) {
    return !failed && stage.equals(stages.peek());
  }

  boolean awaitsDaemon() {
    return isAt(AWAIT_DOWN) || isAt(AWAIT_PORT) || isAt(AWAIT_HEALTH);
  }

  boolean hasStarted() {
    return isAt(AWAIT_HEALTH) || isAt(Commands.PROBE);
  }

  boolean isOver() {
    return failed || stages.isEmpty();
  }

  Optional<String> failure() {
    return failed ? Optional.of(complaint) : Optional.empty();
  }

  /** What it waits for. */
  String status() {
    return member + ": " + (complaint.isEmpty() ? stages.peek() : complaint);
  }

  void advanceCommand(long now) throws IOException {
    if (isOver() || awaitsDaemon()) {
      return;
    }
    Commands.Running running = command;
    String verb = stages.element();
    Duration limit = verb.equals(Commands.DRAIN) ? limits.drain : limits.command;
    if (running == null) {
      command = commands.begin(verb, member, target);
      commandSince = now;
    } else if (running.isOver()) {
      endCommand(running.failure().map(why -> verb + " " + why), now);
    } else if (now - commandSince > limit.toMillis()) {
      running.abort();
      endCommand(Optional.of(verb + " was killed after " + Durations.format(limit)), now);
    }
  }

  private void endCommand(Optional<String> failure, long now) throws IOException {
    command = null;
    if (!failure.isPresent() || isAt(Commands.STOP)) {
      // A stop may fail because the daemon is down already. Its port decides.
      next(now);
      complaint = failure.orElse("");
      advanceCommand(now);
    } else {
      complaint = failure.get();
      failed = !isAt(Commands.PROBE) || now - stageSince > limits.health.toMillis();
    }
  }

  void saw(Liveness liveness, long now) {
    if (isAt(AWAIT_DOWN)) {
      sawWhileEnding(liveness, now);
    } else if (liveness.isUp()) {
      lastAnswer = now;
      if (isAt(AWAIT_PORT)) {
        next(now);
      }
    } else if (now - lastAnswer > limits.start.toMillis()) {
      fail(
          liveness.isDown()
              ? "it stays down. See its log for the cause, or check that no firewall rejects this"
                  + " host"
              : liveness.toString());
    }
  }

  private void sawWhileEnding(Liveness liveness, long now) {
    if (liveness.isDown()) {
      refusingSince = Math.min(refusingSince, now);
      // One refusal is enough only if the stop command has succeeded too.
      if (complaint.isEmpty() || now - refusingSince >= LivenessWatch.PROOF_MILLIS) {
        next(now);
      }
      return;
    }
    refusingSince = Long.MAX_VALUE;
    if (now - stageSince > limits.start.toMillis()) {
      fail(
          liveness.isUp()
              ? "it still runs, as "
                  + (complaint.isEmpty() ? "it still runs after the stop command" : complaint)
              : liveness.toString());
    }
  }

  void sawHealth(@Nullable String problem, long now) {
    if (problem == null) {
      next(now);
    } else if (now - stageSince > limits.health.toMillis()) {
      fail(problem);
    } else {
      complaint = problem;
    }
  }

  private void next(long now) {
    stages.remove();
    stageSince = now;
    lastAnswer = now;
    complaint = "";
  }

  private void fail(String reason) {
    failed = true;
    complaint = reason;
  }
}
