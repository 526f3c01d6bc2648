package dev.crossfade.roll.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Drives restarts side by side, with one question to the cluster for all of them. */
final class Restarts {
  /** A daemon that is unhealthy for less time is not asked why. */
  private static final long USUAL_START_MILLIS = 10_000;

  private final ClusterAdmin admin;
  private final Commands commands;
  private final Limits limits;
  private final Recorder recorder;

  Restarts(ClusterAdmin admin, Commands commands, Limits limits, Recorder recorder) {
    this.admin = admin;
    this.commands = commands;
    this.limits = limits;
    this.recorder = recorder;
  }

  Restart of(RollMember member, Target target, List<String> stages) {
    return new Restart(member, target, stages, commands, limits, recorder);
  }

  /** One look, which finds no fault. */
  boolean serves(RollMember member, Target target) {
    try {
      return member.role != Role.SERVICE
          && admin.unhealthy(Collections.singletonMap(member, target)).isEmpty();
    } catch (IOException noAnswer) {
      return false;
    }
  }

  /** What to do while the masters cannot judge the workers. */
  interface MasterRevival {
    /** Returns whether it has started any. */
    boolean run() throws IOException, Pause;
  }

  void drive(List<Restart> restarts, Consumer<Restart> onEnd) throws IOException, Pause {
    drive(restarts, started -> {}, onEnd, () -> false);
  }

  /**
   * Returns when each is over. A pause waits for that, so it leaves no daemon down. Without a login
   * no health can be judged, so then it pauses as soon as all are started.
   */
  void drive(
      List<Restart> restarts,
      Consumer<Restart> onStart,
      Consumer<Restart> onEnd,
      MasterRevival revival)
      throws IOException, Pause {
    List<Restart> open = new ArrayList<>(restarts);
    Set<Restart> started = open.stream().filter(Restart::hasStarted).collect(toSet());
    try (ContainerCheck containers = admin.checkContainers()) {
      while (!open.isEmpty()) {
        advance(open, started, onStart);
        List<Restart> up = probe(those(open, Restart::awaitsDaemon));
        advance(those(open, restart -> restart.isAt(Commands.SWITCH)), started, onStart);
        Optional<String> expiry = recorder.loginProblem();
        boolean isJudged = !expiry.isPresent() && judge(up, containers);
        those(open, Restart::isOver).forEach(onEnd);
        open.removeIf(Restart::isOver);
        if (open.isEmpty()) {
          return;
        }
        if (!isJudged && open.stream().allMatch(Restart::hasStarted)) {
          if (expiry.isPresent()) {
            throw new Pause(expiry.get());
          } else if (revival.run()) {
            open.forEach(Restart::resetTimeLimit);
          }
        }
        recorder.rest(open.get(0).status(), () -> open.stream().anyMatch(Restart::isCommandOver));
      }
    }
  }

  private static void advance(List<Restart> open, Set<Restart> started, Consumer<Restart> onStart)
      throws IOException {
    for (Restart restart : open) {
      restart.advanceCommand();
      if (restart.hasStarted() && started.add(restart)) {
        onStart.accept(restart);
      }
    }
  }

  /** Returns those that are up. */
  private List<Restart> probe(List<Restart> watched) throws IOException {
    Map<RollMember, Liveness> answers = admin.probe(membersOf(watched));
    for (Restart restart : watched) {
      restart.saw(requireNonNull(answers.get(restart.member)));
    }
    return those(watched, restart -> answers.get(restart.member) == Liveness.UP);
  }

  /** Returns whether the masters have answered. */
  private boolean judge(List<Restart> up, ContainerCheck containers) throws IOException {
    boolean isHealthKnown = checkHealth(those(up, restart -> restart.isAt(Restart.AWAIT_HEALTH)));
    return checkContainers(those(up, restart -> restart.isAt(Restart.AWAIT_CONTAINER)), containers)
        && isHealthKnown;
  }

  private boolean checkHealth(List<Restart> up) throws IOException {
    if (up.isEmpty()) {
      return true;
    }
    Map<RollMember, Target> targets = new LinkedHashMap<>();
    up.forEach(restart -> targets.put(restart.member, restart.target));
    Map<RollMember, String> problems = new HashMap<>();
    Optional<String> silence = Reasons.attempt(() -> problems.putAll(admin.unhealthy(targets)));
    silence.ifPresent(why -> targets.keySet().forEach(member -> problems.put(member, why)));
    List<Restart> slow =
        those(
            up,
            restart ->
                problems.containsKey(restart.member)
                    && restart.millisAtStage() > USUAL_START_MILLIS);
    Set<RollMember> forbidding =
        slow.isEmpty() ? Collections.emptySet() : admin.forbidding(membersOf(slow));
    for (Restart restart : those(slow, restart -> restart.member.role == Role.NAME_NODE)) {
      Reasons.attempt(() -> restart.sawProgress(admin.startupProgress(restart.member)));
    }
    for (Restart restart : up) {
      restart.sawHealth(problems.get(restart.member), forbidding.contains(restart.member));
    }
    return !silence.isPresent();
  }

  private static boolean checkContainers(List<Restart> healthy, ContainerCheck check)
      throws IOException {
    if (healthy.isEmpty()) {
      return true;
    }
    Map<RollMember, ContainerCheck.Result> results = new HashMap<>();
    String problem =
        Reasons.attempt(() -> results.putAll(check.poll(membersOf(healthy)))).orElse("");
    for (Restart restart : healthy) {
      restart.sawContainers(
          results.getOrDefault(
              restart.member,
              new ContainerCheck.Result(ContainerCheck.Outcome.UNDECIDED, problem)));
    }
    return problem.isEmpty();
  }

  private static List<Restart> those(List<Restart> restarts, Predicate<Restart> test) {
    return restarts.stream().filter(test).collect(toList());
  }

  private static List<RollMember> membersOf(List<Restart> restarts) {
    return restarts.stream().map(restart -> restart.member).collect(toList());
  }
}
