package dev.crossfade.jobs.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.PolicyText;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.runtime.Runtimes;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** An operator's changes to a policy, each checked against the cluster's runtimes. */
public final class PolicyEdit {
  private final Set<String> runtimes;
  private Policy policy;

  PolicyEdit(Policy start, Set<String> runtimes) {
    this.policy = start;
    this.runtimes = runtimes;
  }

  public void setDefault(String runtime) {
    policy = policy.withDefault(Runtimes.requireKnown(runtime.trim(), runtimes));
  }

  public void clearRules() {
    policy = policy.without(rule -> true);
  }

  /** They may name a runtime that has been retired. */
  public void removeRules(String text) {
    for (Rule rule : parse("--remove-rule", text, PolicyText::parseRules)) {
      if (!policy.rules().contains(rule)) {
        throw new CrossfadeException(
            "the policy has no rule "
                + Printable.quote(rule.toString())
                + ", so nothing was published. 'crossfade policy show' prints its rules");
      }
      policy = policy.without(rule);
    }
  }

  public void addRules(String text) {
    for (Rule rule : parse("--rule", text, rules -> PolicyText.parseRules(rules, runtimes))) {
      policy = policy.with(rule);
    }
  }

  public void setPercentage(String runtime, String percent) {
    policy = policy.withPercentage(Runtimes.requireKnown(runtime.trim(), runtimes), percent.trim());
  }

  /** The changed policy, unless nodes would refuse it for its size. */
  public Policy result() {
    PolicyText.requireWithinLimit(PolicyText.toBytes(policy));
    return policy;
  }

  private static List<Rule> parse(String option, String text, Function<String, List<Rule>> parser) {
    try {
      List<Rule> rules = parser.apply(text);
      if (rules.isEmpty()) {
        throw new CrossfadeException("this is not a rule");
      }
      return rules;
    } catch (CrossfadeException e) {
      throw e.at(option + " " + Printable.quote(text));
    }
  }
}
