package dev.crossfade.selector.policy;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A runtime for the applications that meet all conditions. A condition holds if any value does. */
public final class Rule {
  private static final Pattern BARE = Pattern.compile("[\\w.*@/+:-]+");

  /** Whether the rule wins over a job's own request. */
  final boolean forced;

  final String runtime;
  private final Map<RuleAttribute, List<String>> conditions;

  Rule(boolean forced, String runtime, Map<RuleAttribute, List<String>> conditions) {
    this.forced = forced;
    this.runtime = runtime;
    this.conditions = conditions;
  }

  /** The rule that moves a stable percentage of all jobs. */
  static Rule percentage(String runtime, String percent) {
    List<String> value = RuleAttribute.PERCENT.normalize(Collections.singletonList(percent));
    return new Rule(false, runtime, Collections.singletonMap(RuleAttribute.PERCENT, value));
  }

  boolean isPercentage() {
    return !forced && conditions.keySet().equals(Collections.singleton(RuleAttribute.PERCENT));
  }

  boolean matches(ApplicationFacts application) {
    for (Map.Entry<RuleAttribute, List<String>> condition : conditions.entrySet()) {
      RuleAttribute attribute = condition.getKey();
      if (condition.getValue().stream().noneMatch(value -> attribute.matches(value, application))) {
        return false;
      }
    }
    return true;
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
