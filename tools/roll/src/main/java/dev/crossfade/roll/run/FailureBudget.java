package dev.crossfade.roll.run;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The daemons that this run has given up on. The next run tries them again. */
final class FailureBudget {
  private final Limits limits;
  private final Recorder recorder;
  private final PutBack putBack;
  private final Map<RollMember, String> failed = new LinkedHashMap<>();
  private final List<RollMember> toPutBack = new ArrayList<>();

  FailureBudget(Limits limits, Recorder recorder, PutBack putBack) {
    this.limits = limits;
    this.recorder = recorder;
    this.putBack = putBack;
  }

  /** The next {@link #check} puts it back on the version that it had. */
  void giveUp(Restart restart) {
    giveUp(restart.member, restart.failure().orElse(""));
    toPutBack.add(restart.member);
  }

  /** It is left as it is. */
  void giveUp(RollMember member, String reason) {
    failed.put(member, reason);
    recorder.record(Mark.FAILED, member, reason);
  }

  Set<RollMember> failed() {
    return Collections.unmodifiableSet(failed.keySet());
  }

  void putBack() throws IOException, Pause {
    List<RollMember> members = new ArrayList<>(toPutBack);
    toPutBack.clear();
    if (!members.isEmpty()) {
      putBack
          .run(members)
          .forEach(
              (member, outcome) ->
                  failed.computeIfPresent(member, (same, why) -> why + ". " + outcome));
    }
  }

  /** Pauses if the roll may not go on without them. */
  void check(Step step) throws IOException, Pause {
    putBack();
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
