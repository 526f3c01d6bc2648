package dev.crossfade.jobs.policy;

import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.IneffectiveRules;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.policy.RuleValues;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What an operator should know about the parts of a policy that do nothing. */
final class PolicyWarnings {
  private static final int MOST = 10;

  private PolicyWarnings() {}

  /** Those about the rules that are being added come first, and only a few others follow. */
  static List<String> about(Policy policy, Set<Rule> added, IneffectiveRules ineffective) {
    List<String> warnings = new ArrayList<>();
    List<String> others = new ArrayList<>();
    ineffective
        .ofRules()
        .forEach(
            (rule, fault) ->
                (added.contains(rule) ? warnings : others)
                    .add("the rule " + Printable.quote(rule.toString()) + " " + fault));
    added.forEach(rule -> warnings.addAll(RuleValues.doubtsAbout(rule)));
    ineffective.ofDefault().ifPresent(fault -> warnings.add("the default " + fault));
    policy.rules().forEach(rule -> others.addAll(RuleValues.mistakesIn(rule)));
    warnings.addAll(others);
    if (warnings.size() <= MOST + 1) {
      return warnings;
    }
    List<String> first = new ArrayList<>(warnings.subList(0, MOST));
    first.add("there are " + (warnings.size() - MOST) + " more such warnings");
    return first;
  }
}
