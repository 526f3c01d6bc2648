package dev.crossfade.patch.formats.yarn;

import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.patch.common.QueueNames;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.locks.Lock;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore.RMState;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.records.ApplicationAttemptStateData;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.records.ApplicationStateData;
import org.jspecify.annotations.Nullable;

/**
 * Stores anew what a ResourceManager without the agent has left, and reports what Hadoop 2 still
 * cannot recover. Each record is replaced by the store's own atomic update, and every recovery
 * looks at all of them, so a repair that is cut short goes on at the next.
 */
final class RmStateRepair {
  // The store's public methods would also tell the application, which may not exist yet.
  static final String UPDATE_APPLICATION = "updateApplicationStateInternal";
  static final String UPDATE_ATTEMPT = "updateApplicationAttemptStateInternal";

  static final String WRITE_LOCK = "writeLock";

  /** Begins the name under which a node label is reported. */
  static final String LABEL = "label ";

  private RmStateRepair() {}

  static void run(RMContext manager, RMState state) throws IOException {
    RMStateStore store = manager.getStateStore();
    for (ApplicationStateData application : state.getApplicationState().values()) {
      ApplicationSubmissionContext submission = application.getApplicationSubmissionContext();
      ApplicationId id = submission.getApplicationId();
      boolean shortened = QueueNames.shorten(submission, manager.getScheduler());
      if (repairTokens(submission) || shortened) {
        PrivateMembers.call(RMStateStore.class, store, UPDATE_APPLICATION, id, application);
      }
      if (RmStateTarget.isKeptFor27(store.getConfig())) {
        repairAttempts(store, application);
        StorageReports.ofPart(id.toString(), whyNotOn27(application));
      }
    }
    StorageReports.ofPart(StorageReports.WHOLE, StorageReports.CAN_GO_BACK);
  }

  private static boolean repairTokens(ApplicationSubmissionContext submission) {
    try {
      return LaunchTokens.toOldFormat(submission.getAMContainerSpec());
    } catch (IOException | RuntimeException e) {
      // One job's broken credentials must not stop the recovery. No Hadoop can launch that job.
      return false;
    }
  }

  /** Once it is read, nothing shows whether the status was stored behind one that 2.7 knows. */
  private static void repairAttempts(RMStateStore store, ApplicationStateData application)
      throws IOException {
    for (ApplicationAttemptStateData attempt : application.attempts.values()) {
      if (attempt.getFinalApplicationStatus() == FinalApplicationStatus.ENDED) {
        PrivateMembers.call(
            RMStateStore.class, store, UPDATE_ATTEMPT, attempt.getAttemptId(), attempt);
      }
    }
  }

  private static String whyNotOn27(ApplicationStateData application) {
    ApplicationSubmissionContext submission = application.getApplicationSubmissionContext();
    ApplicationId id = submission.getApplicationId();
    String fault = null;
    if (application.getState() == null && hasChoiceOfMasters(submission)) {
      fault = "it has a choice of nodes or racks for its ApplicationMaster";
    }
    for (ApplicationAttemptId attempt : application.attempts.keySet()) {
      if (attempt.getAttemptId() > application.getAttemptCount()) {
        fault = "a ResourceManager without the agent has removed its early attempts";
      }
    }
    return fault == null
        ? StorageReports.CAN_GO_BACK
        : String.format(
            "Hadoop 2.7 cannot recover %1$s, as %2$s. Once it has ended, run `yarn resourcemanager"
                + " -remove-application-from-state-store %1$s`, and restart the ResourceManager.",
            id, fault);
  }

  static boolean hasChoiceOfMasters(ApplicationSubmissionContext submission) {
    List<ResourceRequest> requests = submission.getAMContainerResourceRequests();
    return requests != null && requests.size() > 1;
  }

  static void reportLabel(NodeLabel label, Configuration conf) {
    StorageReports.ofPart(
        LABEL + label.getName(),
        label.isExclusive() || !RmStateTarget.isKeptFor27(conf)
            ? StorageReports.CAN_GO_BACK
            : "Hadoop 2.7 would make the node label "
                + label.getName()
                + " exclusive. Remove it with `yarn rmadmin -removeFromClusterNodeLabels`.");
  }

  /**
   * A Hadoop 2 NodeManager shows where an unmarked store came from. That is all there is to go by
   * if this ResourceManager never had the agent before its first start on Hadoop 3.
   */
  static void markFromNodeVersion(RMContext manager, @Nullable String nodeVersion) {
    String line = StorageMarker.lineOf(nodeVersion);
    RMStateStore store = manager.getStateStore();
    if (line.equals(StorageMarker.NONE) || !RmStateTarget.awaitsLine(store.getConfig())) {
      return;
    }
    try {
      // Every update takes this lock, so no record changes between its reading and its repair.
      Lock lock = (Lock) PrivateMembers.read(RMStateStore.class, store, WRITE_LOCK);
      lock.lock();
      try {
        if (RmStateTarget.awaitsLine(store.getConfig())) {
          RmStateTarget.keepFor(store, line);
          run(manager, store.loadState());
        }
      } finally {
        lock.unlock();
      }
      for (NodeLabel label : manager.getNodeLabelManager().getClusterNodeLabels()) {
        reportLabel(label, store.getConfig());
      }
    } catch (Exception e) {
      // The node must register all the same.
      RmStateTarget.stopKeeping(store.getConfig(), e);
    }
  }
}
