package dev.crossfade.selector.policy;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.Runtimes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An operator's rules, in order, and the runtime for everything else. */
public final class Policy {
  private final String defaultRuntime;
  private final List<Rule> rules;

  public Policy(String defaultRuntime, List<Rule> rules) {
    this.defaultRuntime = defaultRuntime;
    this.rules = Collections.unmodifiableList(new ArrayList<>(rules));
  }

  /** The policy in a node's own settings, which holds until one is published. */
  public static Policy local(Settings settings) {
    Set<String> runtimes = Runtimes.namesIn(settings);
    String defaultRuntime =
        settings
            .parse(Names.DEFAULT_RUNTIME, name -> Runtimes.requireKnown(name, runtimes))
            .orElseThrow(
                () ->
                    new CrossfadeException(
                        Names.DEFAULT_RUNTIME
                            + " is not set. Set it to one of: "
                            + String.join(", ", runtimes)));
    return new Policy(
        defaultRuntime,
        settings
            .parse(Names.RULES, text -> PolicyText.parseRules(text, runtimes))
            .orElse(Collections.emptyList()));
  }

  public String defaultRuntime() {
    return defaultRuntime;
  }

  public List<Rule> rules() {
    return rules;
  }

  /** Adds a rule that the policy lacks: after the others, but before a closing percentage. */
  public Policy with(Rule rule) {
    if (rules.contains(rule)) {
      return this;
    }
    int index = rules.size();
    while (!rule.isPercentage() && index > 0 && rules.get(index - 1).isPercentage()) {
      index--;
    }
    List<Rule> changed = new ArrayList<>(rules);
    changed.add(index, rule);
    return new Policy(defaultRuntime, changed);
  }

  public Policy without(Rule rule) {
    return new Policy(
        defaultRuntime, rules.stream().filter(other -> !other.equals(rule)).collect(toList()));
  }

  /** Sets the percentage of otherwise unmatched jobs that use a runtime. 0 removes it. */
  public Policy withPercentage(String runtime, String percent) {
    Rule percentage = Rule.percentage(runtime, percent);
    List<Rule> changed = new ArrayList<>(rules);
    changed.removeIf(
        rule -> rule.isPercentage() && rule.runtime.equals(runtime) && !rule.equals(percentage));
    Policy cleared = new Policy(defaultRuntime, changed);
    return percentage.equals(Rule.percentage(runtime, "0"))
        ? cleared.without(percentage)
        : cleared.with(percentage);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Policy
        && defaultRuntime.equals(((Policy) other).defaultRuntime)
        && rules.equals(((Policy) other).rules);
  }

  @Override
  public int hashCode() {
    return Objects.hash(defaultRuntime, rules);
  }
}
