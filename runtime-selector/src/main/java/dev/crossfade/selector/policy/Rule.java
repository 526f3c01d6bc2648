package dev.crossfade.selector.policy;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A runtime for the applications that meet all conditions. A condition holds if any value does. */
public final class Rule {
  private static final Pattern BARE = Pattern.compile("[\\w.*@/+:-]+");

  /** Whether the rule wins over a job's own request. */
  final boolean forced;

  final String runtime;
  final Map<RuleAttribute, List<String>> conditions;

  /** They have no part in its meaning, or in its equality. */
  final Comments comments;

  Rule(boolean forced, String runtime, Map<RuleAttribute, List<String>> conditions) {
    this(forced, runtime, conditions, Comments.NONE);
  }

  private Rule(
      boolean forced,
      String runtime,
      Map<RuleAttribute, List<String>> conditions,
      Comments comments) {
    this.comments = comments;
    this.forced = forced;
    this.runtime = runtime;
    this.conditions = conditions;
  }

  /** The rule that moves a stable percentage of all jobs. */
  static Rule percentage(String runtime, String percent) {
    List<String> value = RuleAttribute.PERCENT.normalize(Collections.singletonList(percent));
    return new Rule(false, runtime, Collections.singletonMap(RuleAttribute.PERCENT, value));
  }

  Rule with(Comments changed) {
    return new Rule(forced, runtime, conditions, changed);
  }

  public String runtime() {
    return runtime;
  }

  boolean isPercentage() {
    return !forced && conditions.keySet().equals(Collections.singleton(RuleAttribute.PERCENT));
  }

  /** None if it has no such condition. */
  List<String> valuesOf(RuleAttribute attribute) {
    return conditions.getOrDefault(attribute, Collections.emptyList());
  }

  /** 100 if it has no such condition. */
  BigDecimal percent() {
    List<String> value = conditions.get(RuleAttribute.PERCENT);
    return new BigDecimal(value == null ? "100" : value.get(0));
  }

  boolean matches(ApplicationFacts application) {
    return !unmetBy(application).isPresent();
  }

  /** The first condition that the application does not meet. */
  Optional<RuleAttribute> unmetBy(ApplicationFacts application) {
    for (Map.Entry<RuleAttribute, List<String>> condition : conditions.entrySet()) {
      RuleAttribute attribute = condition.getKey();
      if (condition.getValue().stream().noneMatch(value -> attribute.matches(value, application))) {
        return Optional.of(attribute);
      }
    }
    return Optional.empty();
  }

  /** The rule as a line of a policy. */
  @Override
  public String toString() {
    StringBuilder line = new StringBuilder(forced ? "force " : "use ").append(runtime);
    line.append(conditions.isEmpty() ? "" : " when");
    conditions.forEach(
        (attribute, values) ->
            line.append(' ')
                .append(attribute)
                .append('=')
                .append(values.stream().map(Rule::quoteIfNeeded).collect(joining(","))));
    return line.toString();
  }

  private static String quoteIfNeeded(String value) {
    return BARE.matcher(value).matches()
        ? value
        : '"' + value.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Rule && toString().equals(other.toString());
  }

  @Override
  public int hashCode() {
    return toString().hashCode();
  }
}
