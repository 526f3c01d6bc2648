package dev.crossfade.patch.interop.scheduler;

import dev.crossfade.patch.common.Formats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.Groups;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.LeafQueue;
import org.jspecify.annotations.Nullable;

/**
 * Applies {@code queue-mappings} as Hadoop 2 did: the first that matches decides, and a queue that
 * does not exist refuses the application. Hadoop 3.3 and 3.4 each have other fallbacks.
 */
final class QueueMappings {
  private static final String USER = "%user";
  private static final String PRIMARY_GROUP = "%primary_group";

  private QueueMappings() {}

  /** Whether there are mappings, Hadoop 2 accepted them, and nothing newer places applications. */
  static boolean areHadoop2s(CapacityScheduler scheduler) {
    Configuration conf = scheduler.getConfiguration();
    if (!Formats.areOld(conf) || usesNewerRules(conf)) {
      return false;
    }
    List<String[]> mappings = mappingsIn(conf);
    for (String[] mapping : mappings) {
      if (mapping.length != 3
          || !mapping[0].matches("[ug]")
          || !(mapping[2].equals(USER)
              || mapping[2].equals(PRIMARY_GROUP)
              || isLeafNamed(mapping[2], scheduler.getQueue(mapping[2])))) {
        return false;
      }
    }
    return !mappings.isEmpty();
  }

  private static boolean usesNewerRules(Configuration conf) {
    String prefix = CapacitySchedulerConfiguration.PREFIX;
    return !conf.getTrimmed(YarnConfiguration.QUEUE_PLACEMENT_RULES, "").matches("(user-group)?")
        || !conf.getTrimmed(prefix + "mapping-rule-format", "legacy").equals("legacy")
        || conf.getBoolean(YarnConfiguration.APPLICATION_TAG_BASED_PLACEMENT_ENABLED, false);
  }

  /** By the name in its parent's list of queues, which may have dots. */
  static boolean isLeafNamed(String name, @Nullable CSQueue queue) {
    return queue instanceof LeafQueue
        && queue.getQueuePath().equals(queue.getParent().getQueuePath() + "." + name);
  }

  static void apply(Configuration conf, ApplicationSubmissionContext application, String user)
      throws YarnException {
    if (!application.getQueue().equals(YarnConfiguration.DEFAULT_QUEUE_NAME)
        && !conf.getBoolean(CapacitySchedulerConfiguration.ENABLE_QUEUE_MAPPING_OVERRIDE, false)) {
      return;
    }
    try {
      String queue = queueOf(user, conf);
      if (queue != null) {
        application.setQueue(queue);
      }
    } catch (IOException e) {
      throw new YarnException("Cannot map " + user + " to a queue: " + e.getMessage(), e);
    }
  }

  private static @Nullable String queueOf(String user, Configuration conf) throws IOException {
    Groups groups = Groups.getUserToGroupsMappingService(conf);
    for (String[] mapping : mappingsIn(conf)) {
      String source = mapping[1];
      String queue = mapping[2];
      if (mapping[0].equals("u") && source.equals(USER)) {
        if (queue.equals(PRIMARY_GROUP)) {
          return groups.getGroups(user).get(0);
        }
        return queue.equals(USER) ? user : queue;
      }
      if (mapping[0].equals("u") ? source.equals(user) : groups.getGroups(user).contains(source)) {
        return queue;
      }
    }
    return null;
  }

  /** Each as its kind, its user or group, and its queue. */
  private static List<String[]> mappingsIn(Configuration conf) {
    List<String[]> mappings = new ArrayList<>();
    for (String mapping :
        conf.getTrimmedStringCollection(CapacitySchedulerConfiguration.QUEUE_MAPPING)) {
      mappings.add(StringUtils.getTrimmedStringCollection(mapping, ":").toArray(new String[0]));
    }
    return mappings;
  }
}
