package dev.crossfade.patch.interop.scheduler;

import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.AllocationConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSParentQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueue;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.FSQueueType;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.QueueManager;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.SchedulingPolicy;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.fair.policies.FifoPolicy;

/**
 * Hadoop 2.7 passed over {@code fifo} for a parent queue, and Hadoop 3 leaves out the queue. These
 * give such a parent the policy that it had there.
 */
final class FifoParents {
  private FifoParents() {}

  static void keepPolicies(QueueManager queues, AllocationConfiguration file) throws IOException {
    Set<String> leaves = file.getConfiguredQueues().getOrDefault(FSQueueType.LEAF, new HashSet<>());
    for (FSQueue queue : queues.getQueues()) {
      if (queue instanceof FSParentQueue
          && (queue.getParent() == null || !leaves.contains(queue.getName()))) {
        replaceFifo(file, queue.getName(), queue.getPolicy());
      }
    }
  }

  static void choosePolicies(List<String> parents, AllocationConfiguration file)
      throws IOException {
    SchedulingPolicy usual = file.getDefaultSchedulingPolicy();
    for (String parent : parents) {
      replaceFifo(
          file, parent, usual instanceof FifoPolicy ? SchedulingPolicy.DEFAULT_POLICY : usual);
    }
  }

  @SuppressWarnings("unchecked")
  private static void replaceFifo(
      AllocationConfiguration file, String queue, SchedulingPolicy other) throws IOException {
    Map<String, SchedulingPolicy> policies =
        (Map<String, SchedulingPolicy>)
            PrivateMembers.read(AllocationConfiguration.class, file, "schedulingPolicies");
    if (policies.getOrDefault(queue, file.getDefaultSchedulingPolicy()) instanceof FifoPolicy) {
      policies.put(queue, other);
    }
  }
}
