package dev.crossfade.jobs.ramp;

import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.state.PolicyRevision;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A policy's history in memory, newest first. */
final class Revisions {
  private Revisions() {}

  static void add(List<PolicyRevision> history, Policy policy, String reason, Instant time) {
    List<String> lines = new ArrayList<>(PolicyText.lines(policy));
    lines.addAll(
        1, List.of(PolicyText.NOTE + "Author: ann", PolicyText.NOTE + "Reason: " + reason));
    lines.add(0, history.size() + 1 + " " + time.toEpochMilli());
    history.add(0, PolicyRevision.decode(String.join("\n", lines), Set.of("hadoop2", "hadoop3")));
  }
}
