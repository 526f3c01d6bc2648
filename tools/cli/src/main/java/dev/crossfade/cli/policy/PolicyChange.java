package dev.crossfade.cli.policy;

import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.state.PolicyRevision;
import dev.crossfade.selector.state.RevisionNote;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Describes the step from one policy to the next. An empty one stands for none. */
final class PolicyChange {
  static final String UNCHANGED = "  ";

  private PolicyChange() {}

  /** The whole new policy, as the order of its rules matters, and then the lines that it drops. */
  static List<String> lines(Optional<Policy> before, Policy after) {
    List<String> old = before.map(PolicyText::lines).orElse(Collections.emptyList());
    Set<String> known = new HashSet<>(old);
    Set<String> dropped = new LinkedHashSet<>(old);
    dropped.remove("");
    List<String> lines = new ArrayList<>();
    for (String line : PolicyText.lines(after)) {
      dropped.remove(line);
      lines.add((line.isEmpty() || known.contains(line) ? UNCHANGED : "+ ") + line);
    }
    dropped.forEach(line -> lines.add("- " + line));
    return lines;
  }

  static Set<Rule> addedRules(Optional<Policy> before, Policy after) {
    Set<Rule> added = new LinkedHashSet<>(after.rules());
    before.ifPresent(policy -> policy.rules().forEach(added::remove));
    return added;
  }

  /** When, by whom and why, as far as the revision says. */
  static String describe(PolicyRevision revision) {
    RevisionNote note = revision.note();
    return Times.format(revision.time())
        + (note.author.isEmpty() ? "" : " by " + note.author)
        + (note.reason.isEmpty() ? "" : ": " + note.reason);
  }
}
