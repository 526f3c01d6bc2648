package dev.crossfade.roll.run;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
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
  static final String AWAIT_CONTAINER = "await a container";

  /** How long the scheduler may take to give a node its first container. */
  private static final long PLACEMENT_MILLIS = 30_000;

  final RollMember member;
  final Target target;
  private final Deque<String> stages;
  private final Commands commands;
  private final Limits limits;
  private final Recorder recorder;
  private final boolean startsWithoutStop;
  private Commands.@Nullable Running command;
  private StartWatch startWatch;
  private long commandSince;
  private long networkMark;
  private long stageSince;
  private long refusingSince = Long.MAX_VALUE;
  private long forbiddingSince = Long.MAX_VALUE;
  private String progress = "";
  private String complaint = "";
  private int repeats;
  private boolean isStartRepeated;
  private boolean isStartRefused;
  private boolean awaitsNetwork;
  private boolean failed;
  private boolean isLost;
  private boolean isStopCut;

  Restart(
      RollMember member,
      Target target,
      List<String> stages,
      Commands commands,
      Limits limits,
      Recorder recorder) {
    this.member = member;
    this.target = target;
    this.stages = new ArrayDeque<>(stages);
    this.commands = commands;
    this.limits = limits;
    this.recorder = recorder;
    this.stageSince = recorder.now();
    this.startWatch = new StartWatch(member, target, commands, limits, recorder);
    this.startsWithoutStop = stages.contains(Commands.START) && !stages.contains(Commands.STOP);
  }

  static List<String> stagesOf(RollMember member) {
    return member.role == Role.SERVICE
        ? Arrays.asList(Commands.DRAIN, Commands.RESTART, Commands.PROBE)
        : Arrays.asList(
                Commands.STOP,
                AWAIT_DOWN,
                Commands.SWITCH,
                Commands.START,
                AWAIT_HEALTH,
                AWAIT_CONTAINER)
            .subList(0, member.role == Role.NODE_MANAGER ? 6 : 5);
  }

  /** For a daemon that seems to be down, and would be missed if it were not. */
  static List<String> stagesWithoutStop(RollMember member) {
    return stagesFrom(Commands.SWITCH, member);
  }

  /** They change nothing. */
  static List<String> stagesAfterStart(RollMember member) {
    return stagesFrom(member.role == Role.SERVICE ? Commands.PROBE : AWAIT_HEALTH, member);
  }

  private static List<String> stagesFrom(String first, RollMember member) {
    List<String> all = stagesOf(member);
    return all.subList(all.indexOf(first), all.size());
  }

  boolean isAt(String stage) {
    return !failed && stage.equals(stages.peek());
  }

  boolean awaitsDaemon() {
    return isAt(AWAIT_DOWN) || isAt(AWAIT_PORT) || isAt(AWAIT_HEALTH) || isAt(AWAIT_CONTAINER);
  }

  boolean hasStarted() {
    return !isStartRefused && (isAt(AWAIT_HEALTH) || isAt(AWAIT_CONTAINER) || isAt(Commands.PROBE));
  }

  boolean isOver() {
    return failed || stages.isEmpty();
  }

  Optional<String> failure() {
    return failed ? Optional.of(complaint) : Optional.empty();
  }

  /** Whether it has failed by its port alone, which a firewall can bring about too. */
  boolean isLost() {
    return isLost;
  }

  /** Whether it has failed only because its stop command met a cut in the network. */
  boolean wasCutShort() {
    return isStopCut && AWAIT_DOWN.equals(stages.peek());
  }

  /** What it waits for. */
  String status() {
    return member + ": " + (complaint.isEmpty() ? stages.peek() : complaint);
  }

  long millisAtStage() {
    return recorder.now() - stageSince;
  }

  /** It is not to blame for the time that its master was down. */
  void resetTimeLimit() {
    stageSince = recorder.now();
  }

  /** Whether the next stage is due. A service's failed probe waits for the next poll. */
  boolean isCommandOver() {
    Commands.Running running = command;
    return running != null && running.isOver() && (!isAt(Commands.PROBE) || complaint.isEmpty());
  }

  void advanceCommand() throws IOException {
    if (isOver() || awaitsDaemon() || (awaitsNetwork && recorder.network.isCut())) {
      return;
    }
    Commands.Running running = command;
    String verb = stages.element();
    Duration limit = verb.equals(Commands.DRAIN) ? limits.drain : limits.command;
    if (running == null) {
      awaitsNetwork = false;
      networkMark = recorder.network.mark();
      commandSince = recorder.now();
      command = commands.begin(verb, member, target);
    } else if (running.isOver()) {
      endCommand(running.failure().map(why -> verb + " " + why));
    } else if (recorder.now() - commandSince > limit.toMillis()) {
      running.abort();
      endCommand(Optional.of(verb + " was killed after " + Durations.format(limit)));
    }
  }

  private void endCommand(Optional<String> failure) throws IOException {
    command = null;
    complaint = failure.orElse("");
    boolean isCut = failure.isPresent() && recorder.network.wasCutSince(networkMark);
    isStopCut |= isCut && isAt(Commands.STOP);
    if (isCut && !isAt(Commands.STOP) && repeats++ < NetworkWatch.MOST_REPEATS) {
      // A stop is never repeated, as it may no longer be safe by then.
      awaitsNetwork = true;
      isStartRepeated |= isAt(Commands.START);
    } else if (!failure.isPresent()
        || isAt(Commands.STOP)
        || (isAt(Commands.START) && (isStartRepeated || startsWithoutStop))) {
      // Either may fail because it has nothing left to do. The port decides.
      isStartRefused = failure.isPresent() && isAt(Commands.START) && !isStartRepeated;
      next();
      complaint = failure.orElse("");
      advanceCommand();
    } else {
      failed = !isAt(Commands.PROBE) || millisAtStage() > limits.health.toMillis();
    }
  }

  void saw(Liveness liveness) throws IOException {
    if (isAt(AWAIT_DOWN)) {
      sawWhileEnding(liveness);
      return;
    }
    Optional<String> loss = startWatch.saw(liveness);
    if (loss.isPresent()) {
      isLost = !startsWithoutStop;
      fail(isStartRefused ? complaint + ", and " + loss.get() : loss.get());
    } else if (liveness.isUp() && isAt(AWAIT_PORT)) {
      next();
    } else if (liveness.isUp() && isStartRefused) {
      fail("it was not down after all, and " + complaint);
    }
  }

  private void sawWhileEnding(Liveness liveness) throws IOException {
    long now = recorder.now();
    if (liveness.isDown()) {
      refusingSince = Math.min(refusingSince, now);
      // One refusal is enough only if the stop command has succeeded too, and the network works.
      boolean isEnough = complaint.isEmpty() && !recorder.network.wasCutSince(networkMark);
      if (isEnough || now - refusingSince >= LivenessWatch.PROOF_MILLIS) {
        next();
      }
      return;
    }
    refusingSince = Long.MAX_VALUE;
    if (millisAtStage() > limits.start.toMillis()) {
      fail(
          !liveness.isUp()
              ? liveness.toString()
              : complaint.isEmpty()
                  ? "it still runs after the stop command"
                  : "it still runs, as " + complaint);
    }
  }

  /** The time limit begins anew whenever a NameNode has come further with its start. */
  void sawProgress(String reached) {
    if (!reached.equals(progress)) {
      progress = reached;
      stageSince = recorder.now();
    }
  }

  /** HTTP 403 does not pass with time, and so gets no longer than silence does. */
  void sawHealth(@Nullable String problem, boolean isForbidden) throws IOException {
    long now = recorder.now();
    forbiddingSince = isForbidden ? Math.min(forbiddingSince, now) : Long.MAX_VALUE;
    if (problem == null) {
      next();
    } else if (millisAtStage() > limits.health.toMillis()
        || (isForbidden && now - forbiddingSince > limits.start.toMillis())) {
      fail(progress.isEmpty() ? problem : "its start has stalled, with " + progress);
    } else {
      complaint = progress.isEmpty() ? problem : "it is starting, with " + progress;
    }
  }

  void sawContainers(ContainerCheck.Result result) throws IOException {
    complaint = result.reason;
    switch (result.outcome) {
      case RAN:
        next();
        break;
      case FAILED:
        fail(result.reason);
        break;
      case UNDECIDED:
        if (millisAtStage() > PLACEMENT_MILLIS + limits.start.toMillis()) {
          fail(result.reason);
        }
        break;
      case NONE_YET:
      case NONE_TO_COME:
        if (result.outcome == ContainerCheck.Outcome.NONE_TO_COME
            || millisAtStage() > PLACEMENT_MILLIS) {
          recorder.record(Mark.WARNING, member, "it has run no container, as " + result.reason);
          next();
        }
        break;
    }
  }

  private void next() throws IOException {
    if (stages.remove().equals(Commands.START)) {
      startWatch = new StartWatch(member, target, commands, limits, recorder);
    }
    stageSince = recorder.now();
    complaint = "";
    startWatch.close();
  }

  private void fail(String reason) throws IOException {
    failed = true;
    complaint = reason;
    startWatch.close();
  }
}
