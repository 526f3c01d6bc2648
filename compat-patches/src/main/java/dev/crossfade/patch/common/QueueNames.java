package dev.crossfade.patch.common;

import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.YarnScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacityScheduler;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity.CapacitySchedulerConfiguration;

/**
 * The CapacityScheduler of Hadoop 2 knows a queue only by the last part of its path. From 3.3 a job
 * may give the whole path, and 3.4 records it for each job that a mapping rule has placed.
 */
public final class QueueNames {
  private QueueNames() {}

  /** Returns whether the name has changed. */
  public static boolean shorten(ApplicationSubmissionContext application, YarnScheduler scheduler) {
    String path = application.getQueue();
    if (path == null || shortNameOf(path, scheduler).equals(path)) {
      return false;
    }
    application.setQueue(shortNameOf(path, scheduler));
    return true;
  }

  /** The name by which Hadoop 2 knows this queue, or the path if it could not have had it. */
  public static String shortNameOf(String path, YarnScheduler scheduler) {
    if (path == null || !(scheduler instanceof CapacityScheduler)) {
      return path;
    }
    CapacityScheduler queues = (CapacityScheduler) scheduler;
    // A name may have dots of its own, so only the parent's list tells where it begins.
    for (int dot = path.lastIndexOf('.'); dot >= 0; dot = path.lastIndexOf('.', dot - 1)) {
      String name = path.substring(dot + 1);
      String siblings = CapacitySchedulerConfiguration.PREFIX + path.substring(0, dot) + ".queues";
      if (queues.getConfiguration().getTrimmedStringCollection(siblings).contains(name)) {
        return queues.isAmbiguous(name) ? path : name;
      }
    }
    // Hadoop 2 has neither queues that share a name nor ones made on demand. Those need their path.
    return path;
  }
}
