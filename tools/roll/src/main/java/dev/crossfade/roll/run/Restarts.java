package dev.crossfade.roll.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Drives restarts side by side, with one question to the cluster for all of them. */
final class Restarts {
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
    return new Restart(member, target, stages, commands, limits, recorder.now());
  }

  /** Returns when each is over. A pause waits for that, so it leaves no daemon down. */
  void drive(List<Restart> restarts, Consumer<Restart> onStart, Consumer<Restart> onEnd)
      throws IOException {
    List<Restart> open = new ArrayList<>(restarts);
    Set<Restart> started = open.stream().filter(Restart::hasStarted).collect(toSet());
    while (true) {
      watch(open);
      for (Restart restart : open) {
        restart.advanceCommand(recorder.now());
        if (restart.hasStarted() && started.add(restart)) {
          onStart.accept(restart);
        }
        if (restart.isOver()) {
          onEnd.accept(restart);
        }
      }
      open.removeIf(Restart::isOver);
      if (open.isEmpty()) {
        return;
      }
      recorder.rest(open.get(0).status());
    }
  }

  private void watch(List<Restart> restarts) {
    List<Restart> watched = restarts.stream().filter(Restart::awaitsDaemon).collect(toList());
    Map<RollMember, Liveness> answers =
        admin.probe(watched.stream().map(restart -> restart.member).collect(toList()));
    Map<RollMember, Target> up = new LinkedHashMap<>();
    for (Restart restart : watched) {
      Liveness liveness = requireNonNull(answers.get(restart.member));
      if (restart.isAt(Restart.AWAIT_HEALTH) && liveness.isUp()) {
        up.put(restart.member, restart.target);
      }
      restart.saw(liveness, recorder.now());
    }
    Map<RollMember, String> problems = problemsOf(up);
    for (Restart restart : watched) {
      if (up.containsKey(restart.member)) {
        restart.sawHealth(problems.get(restart.member), recorder.now());
      }
    }
  }

  private Map<RollMember, String> problemsOf(Map<RollMember, Target> members) {
    try {
      return members.isEmpty() ? Collections.emptyMap() : admin.unhealthy(members);
    } catch (IOException e) {
      return members.keySet().stream().collect(toMap(member -> member, member -> Reasons.of(e)));
    }
  }
}
