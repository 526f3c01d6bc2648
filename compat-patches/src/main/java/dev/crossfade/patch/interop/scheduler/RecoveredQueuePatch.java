package dev.crossfade.patch.interop.scheduler;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.RMAppManager;
import org.apache.hadoop.yarn.server.resourcemanager.placement.ApplicationPlacementContext;
import org.apache.hadoop.yarn.server.resourcemanager.placement.PlacementManager;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 2 stores the queue that an application asked for, and places it again when it recovers.
 * Hadoop 3 takes the stored queue for the result. So a running application moves to {@code default}
 * at the upgrade, or is killed if there is no such queue. Now it is placed again.
 */
final class RecoveredQueuePatch extends Patch {
  RecoveredQueuePatch() {
    super(
        Declaration.interop("recovered-queue").since(ReleaseLine.V3_3).upstream("YARN-8967"),
        SchedulerChanges.ofPlacement(PlaceAgain.class));
  }

  static final class PlaceAgain {
    private static final String DEFAULT = YarnConfiguration.DEFAULT_QUEUE_NAME;

    /** An application that Hadoop 2 stored with no queue of its own may outlive the commit. */
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This RMAppManager manager,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.Argument(0) PlacementManager rules,
        @Advice.Argument(1) ApplicationSubmissionContext application,
        @Advice.Argument(2) String user,
        @Advice.Argument(3) boolean isRecovery) {
      if (isRecovery && (Formats.areOld(conf) || DEFAULT.equals(application.getQueue()))) {
        application.setQueue(queueOf(manager, rules, application, user));
      }
    }

    /**
     * The store does not say which Hadoop wrote the queue. It counts as a result if the rules lead
     * to it from one of the likely requests, as placing a result again may nest it one level
     * deeper.
     */
    static String queueOf(
        RMAppManager manager,
        PlacementManager rules,
        ApplicationSubmissionContext application,
        String user) {
      String stored = application.getQueue();
      String parent = stored.substring(0, Math.max(0, stored.lastIndexOf('.')));
      for (String request : new String[] {DEFAULT, parent}) {
        if (request.contains(".") || request.equals(DEFAULT)) {
          if (stored.equals(place(manager, rules, application, user, request))) {
            return stored;
          }
        }
      }
      String placed = place(manager, rules, application, user, stored);
      return placed == null ? stored : placed;
    }

    /** Null if the rules refuse the request. */
    static @Nullable String place(
        RMAppManager manager,
        PlacementManager rules,
        ApplicationSubmissionContext application,
        String user,
        String request) {
      application.setQueue(request);
      try {
        ApplicationPlacementContext placed =
            placeApplication(manager, rules, application, user, false);
        return placed == null ? application.getQueue() : placed.getQueue();
      } catch (YarnException refused) {
        return null;
      }
    }

    @Restored.Own
    static native @Nullable ApplicationPlacementContext placeApplication(
        RMAppManager manager,
        PlacementManager rules,
        ApplicationSubmissionContext application,
        String user,
        boolean isRecovery)
        throws YarnException;
  }
}
