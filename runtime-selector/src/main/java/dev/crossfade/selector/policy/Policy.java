package dev.crossfade.selector.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.Runtimes;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * An operator's rules, in order, and the runtime for everything else. Every edit keeps the
 * comments, which have no part in equality.
 */
public final class Policy {
  private final String defaultRuntime;
  private final List<Rule> rules;
  final Comments defaultComments;
  final Comments closingComments;

  public Policy(String defaultRuntime, List<Rule> rules) {
    this(defaultRuntime, Comments.NONE, rules, Comments.NONE);
  }

  Policy(
      String defaultRuntime, Comments defaultComments, List<Rule> rules, Comments closingComments) {
    this.defaultComments = defaultComments;
    this.closingComments = closingComments;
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

  /** The default, and those that the rules name. */
  public Set<String> runtimes() {
    Set<String> named = new TreeSet<>(Collections.singleton(defaultRuntime));
    rules.forEach(rule -> named.add(rule.runtime));
    return named;
  }

  /** The same for equal policies, on every host. */
  public String fingerprint() {
    return DigestUtils.sha256Hex(defaultRuntime + " " + rules);
  }

  public Policy withDefault(String runtime) {
    return new Policy(runtime, defaultComments, rules, closingComments);
  }

  /**
   * Adds a rule after the others, but before a closing percentage. If the policy has the rule, only
   * its comment can change.
   */
  public Policy with(Rule rule) {
    int present = rules.indexOf(rule);
    if (present >= 0) {
      return rule.comments.isEmpty() ? this : replace(present, rule);
    }
    List<Rule> changed = new ArrayList<>(rules);
    changed.add(rule.isPercentage() ? rules.size() : firstClosingPercentage(), rule);
    return new Policy(defaultRuntime, defaultComments, changed, closingComments);
  }

  public Policy without(Rule rule) {
    return without(rule::equals);
  }

  /** A rule takes along the comments on its line and directly above it. */
  public Policy without(Predicate<Rule> removed) {
    List<Rule> kept = new ArrayList<>();
    Comments left = Comments.NONE;
    for (Rule rule : rules) {
      if (removed.test(rule)) {
        left = rule.comments.detached().after(left);
      } else {
        kept.add(rule.with(rule.comments.after(left)));
        left = Comments.NONE;
      }
    }
    return new Policy(defaultRuntime, defaultComments, kept, closingComments.after(left));
  }

  /** Sets the percentage of otherwise unmatched jobs that use a runtime. 0 removes it. */
  public Policy withPercentage(String runtime, String percent) {
    Rule wanted = Rule.percentage(runtime, percent);
    Predicate<Rule> earlier = rule -> rule.isPercentage() && rule.runtime.equals(runtime);
    if (wanted.percent().signum() == 0) {
      return without(earlier);
    }
    Optional<Rule> last = rules.stream().filter(earlier).reduce((first, second) -> second);
    if (!last.isPresent()) {
      return with(wanted);
    }
    Rule changed = wanted.with(last.get().comments.attached());
    int index = rules.lastIndexOf(last.get());
    // Among the closing percentages it keeps its place, as their order decides who gets which jobs.
    return index >= firstClosingPercentage()
        ? replace(index, changed).without(earlier.and(rule -> !rule.equals(changed)))
        : without(earlier).with(changed);
  }

  /** The highest percentage that a rule with no other condition sends to a runtime, or 0. */
  public BigDecimal percentageOf(String runtime) {
    return rules.stream()
        .filter(rule -> rule.isPercentage() && rule.runtime.equals(runtime))
        .map(Rule::percent)
        .reduce(BigDecimal.ZERO, BigDecimal::max);
  }

  private int firstClosingPercentage() {
    int index = rules.size();
    while (index > 0 && rules.get(index - 1).isPercentage()) {
      index--;
    }
    return index;
  }

  private Policy replace(int index, Rule rule) {
    List<Rule> changed = new ArrayList<>(rules);
    changed.set(index, rule.with(rule.comments.after(rules.get(index).comments.detached())));
    return new Policy(defaultRuntime, defaultComments, changed, closingComments);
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
