package dev.crossfade.patch.interop.scheduler;

import static dev.crossfade.patch.interop.scheduler.CommitWarnings.warn;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;

/**
 * Turns the queues' settings for Hadoop 2, in memory, into ones that mean the same to Hadoop 3. It
 * unsets none, as 3.4 reads the file again into a copy, and keeps only what was set.
 */
final class QueueSettings {
  private static final String PREFIX = CapacitySchedulerConfiguration.PREFIX;
  private static final String STOPPED = "STOPPED";

  private QueueSettings() {}

  static void rewrite(Configuration conf) {
    Map<String, String> names = new LinkedHashMap<>();
    rewriteQueue(conf, "root", "root", false, names);
    List<String> order = new ArrayList<>(names.values());
    int index = 0;
    for (Map.Entry<String, String> queue : names.entrySet()) {
      int last = order.lastIndexOf(queue.getValue());
      if (childrenOf(conf, queue.getKey()).length == 0) {
        if (order.indexOf(queue.getValue()) != last) {
          warn("jobs must name " + queue.getKey() + " by its path, as another queue has its name");
        }
      } else if (index != last) {
        dropAcl(conf, PREFIX + queue.getKey() + ".acl_submit_applications");
        dropAcl(conf, PREFIX + queue.getKey() + ".acl_administer_queue");
      }
      index++;
    }
  }

  /** Also collects each queue's name by its path, children first, as Hadoop 2 did. */
  private static void rewriteQueue(
      Configuration conf,
      String path,
      String name,
      boolean isBelowStopped,
      Map<String, String> names) {
    String[] children = childrenOf(conf, path);
    boolean isStopped = rewriteState(conf, path, isBelowStopped);
    if (name.contains(".")) {
      warn("Hadoop 3 will take the dot in the name of the queue " + name + " for a level");
    }
    if (children.length == 0) {
      replaceOrderingPolicy(conf, path, "(priority-)?utilization", "fifo");
    } else {
      replaceOrderingPolicy(conf, path, "fifo|fair", "utilization");
      dropLimit(conf, path, ".maximum-allocation-mb");
      dropLimit(conf, path, ".maximum-allocation-vcores");
    }
    for (String child : children) {
      rewriteQueue(conf, path + "." + child, child, isStopped, names);
    }
    names.put(path, name);
  }

  /** Hadoop 2 kept only the last queue of a name, so the ACLs of the others admitted nobody. */
  private static void dropAcl(Configuration conf, String key) {
    if (!conf.getTrimmed(key, "").isEmpty()) {
      warn(key + " will take effect, which it did not while a later queue had the same name");
      conf.set(key, " ");
    }
  }

  private static String[] childrenOf(Configuration conf, String path) {
    List<String> children =
        new ArrayList<>(conf.getTrimmedStringCollection(PREFIX + path + ".queues"));
    children.remove("");
    return children.toArray(new String[0]);
  }

  /**
   * Hadoop 2.7 let a queue run below a stopped one, which then refused its jobs. And a queue whose
   * state was deleted from the file ran again. Returns whether the queue is stopped.
   */
  private static boolean rewriteState(Configuration conf, String path, boolean isBelowStopped) {
    String key = PREFIX + path + ".state";
    String state = conf.get(key);
    if (state == null) {
      conf.set(key, isBelowStopped ? STOPPED : "RUNNING");
    } else if (isBelowStopped && state.equalsIgnoreCase("RUNNING")) {
      warn("Hadoop 3 will refuse the RUNNING queue " + path + " below a STOPPED one");
      conf.set(key, STOPPED);
    }
    return conf.get(key).equalsIgnoreCase(STOPPED);
  }

  /** Hadoop 2.7 read no such policy, so files have kept those of the other kind of queue. */
  private static void replaceOrderingPolicy(
      Configuration conf, String path, String unfit, String usual) {
    String key = PREFIX + path + ".ordering-policy";
    String policy = conf.getTrimmed(key, "");
    if (policy.matches(unfit)) {
      warn("Hadoop 3 will refuse " + key + "=" + policy);
      conf.set(key, usual);
    }
  }

  /** A parent's limit had no effect in Hadoop 2, and its children inherit it in Hadoop 3. */
  private static void dropLimit(Configuration conf, String path, String limit) {
    String key = PREFIX + path + limit;
    if (conf.getTrimmed(key, "-1").equals("-1")) {
      return;
    }
    for (String child : childrenOf(conf, path)) {
      if (conf.get(PREFIX + path + "." + child + limit) == null) {
        warn(key + " will also limit the containers of " + path + "." + child);
      }
    }
    conf.set(key, "-1");
  }
}
