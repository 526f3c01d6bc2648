package dev.crossfade.patch.interop.hive;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Groups;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;

/** Where Hadoop 2's Fair Scheduler puts a job that names no queue. */
final class FairPlacement {
  private static final String ROOT = "root.";

  private FairPlacement() {}

  /** Null if the rules refuse the user, which leaves the matter to the ResourceManager. */
  static @Nullable String queueOf(String user, Configuration conf) throws IOException {
    Element allocations = AllocationFile.read(conf);
    Map<String, Boolean> isLeaf = AllocationFile.queuesIn(allocations);
    List<Element> policies = AllocationFile.children(allocations, "queuePlacementPolicy");
    if (policies.isEmpty()) {
      String own = ROOT + asQueueName(user);
      boolean mayCreate = conf.getBoolean("yarn.scheduler.fair.allow-undeclared-pools", true);
      boolean byUser = conf.getBoolean("yarn.scheduler.fair.user-as-default-queue", true);
      return byUser && (mayCreate || isLeaf.containsKey(own)) ? own : ROOT + "default";
    }
    for (Element rule : AllocationFile.children(policies.get(policies.size() - 1), "rule")) {
      if (rule.getAttribute("name").equals("reject")) {
        return null;
      }
      String queue = apply(rule, user, conf, isLeaf);
      if (queue != null) {
        return queue;
      }
    }
    return null;
  }

  /** Null if the next rule has its turn. */
  private static @Nullable String apply(
      Element rule, String user, Configuration conf, Map<String, Boolean> isLeaf)
      throws IOException {
    String queue = propose(rule, user, conf, isLeaf);
    boolean mayCreate =
        !rule.hasAttribute("create") || Boolean.parseBoolean(rule.getAttribute("create"));
    return mayCreate || isLeaf.containsKey(queue) ? queue : null;
  }

  private static @Nullable String propose(
      Element rule, String user, Configuration conf, Map<String, Boolean> isLeaf)
      throws IOException {
    String name = rule.getAttribute("name");
    switch (name) {
      case "specified":
        return null;
      case "user":
        return ROOT + asQueueName(user);
      case "primaryGroup":
        return groupQueues(user, conf).get(0);
      case "secondaryGroupExistingQueue":
        List<String> queues = groupQueues(user, conf);
        queues.remove(0);
        queues.retainAll(isLeaf.keySet());
        return queues.isEmpty() ? null : queues.get(0);
      case "nestedUserQueue":
        List<Element> nested = AllocationFile.children(rule, "rule");
        String parent = nested.isEmpty() ? null : apply(nested.get(0), user, conf, isLeaf);
        return parent == null || isLeaf.getOrDefault(parent, false)
            ? null
            : parent + "." + asQueueName(user);
      case "default":
        return defaultQueue(rule.getAttribute("queue"));
      default:
        throw new IOException("The Fair Scheduler has no placement rule '" + name + "'");
    }
  }

  private static String defaultQueue(String chosen) {
    return chosen.startsWith(ROOT) ? chosen : ROOT + (chosen.isEmpty() ? "default" : chosen);
  }

  /** The primary group's comes first. Throws for a user in no group. */
  private static List<String> groupQueues(String user, Configuration conf) throws IOException {
    List<String> queues = new ArrayList<>();
    for (String group : new Groups(conf).getGroups(user)) {
      queues.add(ROOT + asQueueName(group));
    }
    return queues;
  }

  private static String asQueueName(String name) {
    return name.replace(".", "_dot_");
  }
}
