package dev.crossfade.patch.interop.scheduler;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.yarn.server.resourcemanager.placement.DefaultPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.FSPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementFactory;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementManager;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PrimaryGroupPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.RejectPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.SecondaryGroupExistingPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.SpecifiedPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.placement.UserPlacementRule;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FairScheduler;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** Reads a {@code queuePlacementPolicy} by Hadoop 2's grammar, into Hadoop 3's rules. */
final class PlacementRules {
  private static final String NESTED = "nestedUserQueue";

  /** Hadoop 2 took every element of the policy for a rule. */
  private static final String ANY_TAG = ".*";

  private PlacementRules() {}

  /** Whether Hadoop 2 accepted it: the last rule, and no other, must decide every application. */
  static boolean wereValid(Element policy) {
    List<Element> rules = Elements.childrenOf(policy, ANY_TAG);
    for (int i = 0; i < rules.size(); i++) {
      if (!isKnown(rules.get(i)) || isTerminal(rules.get(i)) != (i == rules.size() - 1)) {
        return false;
      }
    }
    return !rules.isEmpty();
  }

  private static boolean isKnown(@Nullable Element rule) {
    return rule != null && classOf(rule) != null && (!is(NESTED, rule) || isKnown(innerOf(rule)));
  }

  private static boolean isTerminal(Element rule) {
    return is("default|reject", rule) || (is("user|primaryGroup", rule) && creates(rule));
  }

  /** Replaces the rules that Hadoop 3 has just made of the policy, unless it has refused it. */
  static void install(Element policy, FairScheduler scheduler, @Nullable Throwable refusal)
      throws IOException {
    List<PlacementRule> rules = new ArrayList<>();
    for (Element rule : Elements.childrenOf(policy, ANY_TAG)) {
      rules.add(build(rule, scheduler));
      // Hadoop 3 rejects an application by running out of rules.
      if (rejects(rule)) {
        break;
      }
    }
    PlacementManager placement = scheduler.getRMContext().getQueuePlacementManager();
    if (refusal != null) {
      CommitWarnings.refused("the queuePlacementPolicy", refusal);
    } else if (!describe(placement.getPlacementRules()).equals(describe(rules))) {
      CommitWarnings.warn(
          "Hadoop 3 will read the queuePlacementPolicy as "
              + describe(placement.getPlacementRules())
              + ", and not as "
              + describe(rules));
    }
    placement.updateRules(rules);
  }

  private static PlacementRule build(Element element, FairScheduler scheduler) throws IOException {
    FSPlacementRule rule =
        (FSPlacementRule) PlacementFactory.getPlacementRule(classOf(element), creates(element));
    // This comes first, as it refuses some parents that work.
    rule.initialize(scheduler);
    Element inner = innerOf(element);
    if (inner != null && is(NESTED, element)) {
      rule.setParentRule(build(inner, scheduler));
    }
    String queue = element.getAttribute("queue");
    if (rule instanceof DefaultPlacementRule && !queue.isEmpty()) {
      ((DefaultPlacementRule) rule).defaultQueueName =
          queue.startsWith("root.") ? queue : "root." + queue;
    }
    return rule;
  }

  private static @Nullable Class<? extends PlacementRule> classOf(Element rule) {
    switch (rule.getAttribute("name")) {
      case "user":
      case NESTED:
        return UserPlacementRule.class;
      case "primaryGroup":
        return PrimaryGroupPlacementRule.class;
      case "secondaryGroupExistingQueue":
        return SecondaryGroupExistingPlacementRule.class;
      case "specified":
        return SpecifiedPlacementRule.class;
      case "default":
        return DefaultPlacementRule.class;
      case "reject":
        return RejectPlacementRule.class;
      default:
        return null;
    }
  }

  private static boolean rejects(@Nullable Element rule) {
    return rule != null
        && (is("reject", rule) || (is(NESTED, rule) && creates(rule) && rejects(innerOf(rule))));
  }

  private static boolean is(String names, Element rule) {
    return rule.getAttribute("name").matches(names);
  }

  private static boolean creates(Element rule) {
    return !rule.hasAttribute("create") || Boolean.parseBoolean(rule.getAttribute("create"));
  }

  private static @Nullable Element innerOf(Element rule) {
    List<Element> inner = Elements.childrenOf(rule, "rule");
    return inner.isEmpty() ? null : inner.get(0);
  }

  /** Such as {@code [Specified (no create), User below Default root.people]}. */
  private static String describe(List<PlacementRule> rules) {
    List<String> texts = new ArrayList<>();
    for (PlacementRule rule : rules) {
      texts.add(describe((FSPlacementRule) rule));
    }
    return texts.toString();
  }

  private static String describe(FSPlacementRule rule) {
    PlacementRule parent = rule.getParentRule();
    return rule.getClass().getSimpleName().replace("PlacementRule", "")
        + (rule instanceof DefaultPlacementRule
            ? " " + ((DefaultPlacementRule) rule).defaultQueueName
            : "")
        + (rule.getCreateFlag() ? "" : " (no create)")
        + (parent == null ? "" : " below " + describe((FSPlacementRule) parent));
  }
}
