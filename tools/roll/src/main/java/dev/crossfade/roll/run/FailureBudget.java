package dev.crossfade.roll.run;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** The daemons that this run has given up on. The next run tries them again. */
final class FailureBudget {
  private final Limits limits;
  private final Recorder recorder;
  private final Map<RollMember, String> failed = new LinkedHashMap<>();

  FailureBudget(Limits limits, Recorder recorder) {
    this.limits = limits;
    this.recorder = recorder;
  }

  void giveUp(RollMember member, String reason) {
    failed.put(member, reason);
    recorder.record(Mark.FAILED, member, reason);
  }

  Set<RollMember> failed() {
    return Collections.unmodifiableSet(failed.keySet());
  }

  /** Pauses if the roll may not go on without them. */
  void check(Step step) throws Pause {
    long hosts = failed().stream().map(member -> member.host).distinct().count();
    boolean isVital =
        failed().stream().anyMatch(member -> member.role.isMaster())
            || (step.phase.equals(Planner.CANARY) && hosts > 0)
            || (!step.members.isEmpty()
                && step.members.get(0).role == Role.SERVICE
                && failed().containsAll(step.members));
    if (isVital || hosts > limits.failures) {
      requireNone("");
    }
  }

  void requireNone(String lead) throws Pause {
    if (!failed.isEmpty()) {
      throw new Pause(lead + "these have failed: " + Reasons.list(failed));
    }
  }
}
