package dev.crossfade.patch.formats.yarn;

import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.ResourceScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;

/**
 * The CapacityScheduler of Hadoop 2 knows a queue only by the last part of its path. From 3.3 a job
 * may give the whole path, and 3.4 records it for each job that a mapping rule has placed.
 */
final class QueueNames {
  private QueueNames() {}

  /** Returns whether the name has changed. */
  static boolean shorten(ApplicationSubmissionContext application, ResourceScheduler scheduler) {
    String path = application.getQueue();
    int dot = path == null ? -1 : path.lastIndexOf('.');
    if (path == null || dot < 0 || !(scheduler instanceof CapacityScheduler)) {
      return false;
    }
    CapacityScheduler queues = (CapacityScheduler) scheduler;
    String name = path.substring(dot + 1);
    String siblings = CapacitySchedulerConfiguration.PREFIX + path.substring(0, dot) + ".queues";
    // Hadoop 2 has neither queues that share a name nor ones made on demand. Those need their path.
    if (queues.getConfiguration().getTrimmedStringCollection(siblings).contains(name)
        && !queues.isAmbiguous(name)) {
      application.setQueue(name);
      return true;
    }
    return false;
  }
}
