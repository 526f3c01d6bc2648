package dev.crossfade.selector.policy;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Finds a rule that matches whatever some conditions do. It is indexed by the beginnings of the
 * values, as a policy may have 20,000 rules. It may miss such a rule, but it names no wrong one.
 */
final class EarlierRules {
  /** Bounds the search among rules that the index cannot tell apart. */
  private static final int MAX_RULES_OF_KEY = 200;

  private static final String UNCONDITIONAL = "";

  private final Map<String, List<Rule>> byKey = new HashMap<>();

  /** Any one of a rule's conditions will do to find it, so this takes the rarest. */
  void add(Rule rule) {
    List<String> rarest =
        rule.conditions.keySet().stream()
            .filter(RuleAttribute::takesPatterns)
            .map(attribute -> keysOf(attribute, rule.valuesOf(attribute)))
            .min(Comparator.comparingInt(keys -> rulesOf(keys.get(0)).size()))
            .orElse(Collections.singletonList(UNCONDITIONAL));
    for (String key : rarest) {
      if (rulesOf(key).size() < MAX_RULES_OF_KEY) {
        byKey.computeIfAbsent(key, absent -> new ArrayList<>()).add(rule);
      }
    }
  }

  /**
   * A rule that matches every application that meets these conditions.
   *
   * @param conditions one value for each
   */
  Optional<Rule> covering(Map<RuleAttribute, String> conditions, Predicate<Rule> eligible) {
    List<String> keys = new ArrayList<>();
    keys.add(UNCONDITIONAL);
    for (RuleAttribute attribute : RuleAttribute.values()) {
      String key = keyOf(attribute, conditions.getOrDefault(attribute, "*"));
      for (int end = attribute.name().length(); end <= key.length(); end++) {
        keys.add(key.substring(0, end));
      }
    }
    for (String key : keys) {
      for (Rule rule : rulesOf(key)) {
        if (covers(rule, conditions) && eligible.test(rule)) {
          return Optional.of(rule);
        }
      }
    }
    return Optional.empty();
  }

  private static boolean covers(Rule rule, Map<RuleAttribute, String> conditions) {
    for (Map.Entry<RuleAttribute, List<String>> condition : rule.conditions.entrySet()) {
      RuleAttribute attribute = condition.getKey();
      Optional<String> narrower =
          conditions.containsKey(attribute)
              ? Optional.ofNullable(conditions.get(attribute))
              : attribute.valueForAll();
      if (!narrower.isPresent()
          || condition.getValue().stream()
              .noneMatch(value -> attribute.covers(value, narrower.get()))) {
        return false;
      }
    }
    return true;
  }

  private List<Rule> rulesOf(String key) {
    return byKey.getOrDefault(key, Collections.emptyList());
  }

  private static List<String> keysOf(RuleAttribute attribute, List<String> values) {
    List<String> keys = new ArrayList<>();
    values.forEach(value -> keys.add(keyOf(attribute, value)));
    return keys;
  }

  /** A value's key begins with the key of each value that covers it. */
  private static String keyOf(RuleAttribute attribute, String value) {
    int star = value.indexOf('*');
    String start = star < 0 ? value : value.substring(0, star);
    if (attribute == RuleAttribute.QUEUE) {
      start = star < 0 ? Glob.leafOf(value) : "";
    }
    return attribute.name() + start.toLowerCase(Locale.ROOT);
  }
}
