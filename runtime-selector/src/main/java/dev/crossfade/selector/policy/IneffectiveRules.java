package dev.crossfade.selector.policy;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;

/** Finds the rules of a policy that can decide nothing, as when broader ones come first. */
public final class IneffectiveRules {
  private static final String NEW_CLIENT = "3";
  private static final String NO_CLIENT = "unknown";
  private static final List<String> CLIENTS = Arrays.asList("2", NEW_CLIENT, NO_CLIENT);

  /** A rule with more combinations of values is not examined. */
  private static final int MAX_CASES = 10_000;

  private static final int MAX_NAMED_RULES = 3;

  private final Map<String, Integer> lines;
  private final EarlierRules earlier = new EarlierRules();
  private final Map<Rule, String> ofRules = new LinkedHashMap<>();
  private final Optional<String> ofDefault;

  /**
   * Examines a policy.
   *
   * @param lines the major Hadoop version of each runtime, where it is known
   */
  public IneffectiveRules(Policy policy, Set<String> runtimes, Map<String, Integer> lines) {
    this.lines = lines;
    List<Rule> inOrder = new ArrayList<>(policy.rules());
    inOrder.sort((one, other) -> Boolean.compare(other.forced, one.forced));
    for (Rule rule : inOrder) {
      if (runtimes.contains(rule.runtime)) {
        faultOf(rule, false).ifPresent(fault -> ofRules.put(rule, fault));
        earlier.add(rule);
      } else {
        ofRules.put(rule, "is skipped, because there is no runtime " + rule.runtime);
      }
    }
    ofDefault = faultOf(new Rule(false, policy.defaultRuntime(), Collections.emptyMap()), true);
  }

  /** Each text completes a sentence that begins with its rule. */
  public Map<Rule, String> ofRules() {
    return Collections.unmodifiableMap(ofRules);
  }

  /** The same for the default, if rules send every application to other runtimes. */
  public Optional<String> ofDefault() {
    return ofDefault;
  }

  private Optional<String> faultOf(Rule rule, boolean isDefault) {
    if (rule.percent().signum() == 0) {
      return Optional.of("never takes effect, because it is for 0 percent");
    }
    List<String> clients = new ArrayList<>(CLIENTS);
    if (rule.conditions.containsKey(RuleAttribute.CLIENT)) {
      clients.retainAll(rule.valuesOf(RuleAttribute.CLIENT));
    }
    if (!admitsMapReduce(rule)) {
      clients.retainAll(Collections.singleton(NO_CLIENT));
      if (clients.isEmpty()) {
        return Optional.of("never takes effect, because only a MapReduce job's client is known");
      }
    }
    if (!rule.forced && lines.getOrDefault(rule.runtime, 3) < 3) {
      clients.remove(NEW_CLIENT);
      if (clients.isEmpty()) {
        return Optional.of("never takes effect, because only 'force' overrules a Hadoop 3 client");
      }
    }
    Optional<Set<Rule>> first = covering(casesOf(rule, clients), (other, client) -> true);
    if (!first.isPresent()
        || (isDefault && first.get().stream().anyMatch(it -> it.runtime.equals(rule.runtime)))) {
      return Optional.empty();
    }
    return faultOfCovered(rule, casesOf(rule, clients), first.get());
  }

  /** Jobs from Hadoop 3 clients pass the {@code use} rules for Hadoop 2, and may yet reach it. */
  private Optional<String> faultOfCovered(
      Rule rule, List<Map<RuleAttribute, String>> cases, Set<Rule> first) {
    Optional<Set<Rule>> forAllClients =
        covering(
            cases,
            (other, client) ->
                !client.equals(NEW_CLIENT)
                    || other.forced
                    || other.runtime.equals(rule.runtime)
                    || lines.getOrDefault(other.runtime, 0) >= 3);
    if (forAllClients.isPresent()) {
      return Optional.of("never takes effect, because " + comeFirst(forAllClients.get()));
    }
    return rule.conditions.containsKey(RuleAttribute.CLIENT)
        ? Optional.empty()
        : Optional.of(
            "takes effect at most for jobs from Hadoop 3 clients, because " + comeFirst(first));
  }

  private static boolean admitsMapReduce(Rule rule) {
    List<String> types = rule.valuesOf(RuleAttribute.TYPE);
    return types.isEmpty()
        || types.stream().anyMatch(type -> RuleAttribute.TYPE.covers(type, "MAPREDUCE"));
  }

  /** The earlier rules that together take all the cases, if they do. */
  private Optional<Set<Rule>> covering(
      List<Map<RuleAttribute, String>> cases, BiPredicate<Rule, String> appliesToClient) {
    Set<Rule> found = new LinkedHashSet<>();
    for (Map<RuleAttribute, String> conditions : cases) {
      String client = conditions.getOrDefault(RuleAttribute.CLIENT, NO_CLIENT);
      Optional<Rule> rule = earlier.covering(conditions, it -> appliesToClient.test(it, client));
      if (!rule.isPresent()) {
        return Optional.empty();
      }
      found.add(rule.get());
    }
    return Optional.of(found).filter(rules -> !rules.isEmpty());
  }

  /** Each combination of one value of each condition. None if there are too many. */
  private static List<Map<RuleAttribute, String>> casesOf(Rule rule, List<String> clients) {
    List<Map<RuleAttribute, String>> cases = new ArrayList<>();
    cases.add(new EnumMap<>(RuleAttribute.class));
    for (RuleAttribute attribute : RuleAttribute.values()) {
      List<String> values = attribute == RuleAttribute.CLIENT ? clients : rule.valuesOf(attribute);
      if ((long) cases.size() * values.size() > MAX_CASES) {
        return new ArrayList<>();
      }
      List<Map<RuleAttribute, String>> longer = new ArrayList<>();
      for (Map<RuleAttribute, String> shorter : cases) {
        for (String value : values) {
          Map<RuleAttribute, String> conditions = new EnumMap<>(shorter);
          conditions.put(attribute, value);
          longer.add(conditions);
        }
      }
      cases = values.isEmpty() ? cases : longer;
    }
    return cases;
  }

  private static String comeFirst(Set<Rule> rules) {
    return rules.stream()
            .limit(MAX_NAMED_RULES)
            .map(rule -> Printable.quote(rule.toString()))
            .collect(joining(" and "))
        + (rules.size() > MAX_NAMED_RULES ? " and others" : "")
        + (rules.size() == 1 ? " comes first" : " come first");
  }
}
