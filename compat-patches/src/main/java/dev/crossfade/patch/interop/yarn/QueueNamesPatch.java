package dev.crossfade.patch.interop.yarn;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.patch.common.QueueNames;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.api.protocolrecords.RegisterApplicationMasterResponse;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.apache.hadoop.yarn.api.records.QueueUserACLInfo;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppImpl;
import org.apache.hadoop.yarn.server.resourcemanager.scheduler.YarnScheduler;

/**
 * The CapacityScheduler shows the queue {@code default} as {@code root.default}: in its ACLs from
 * 3.3, and for each application from 3.4. Scripts that compare the name then find nothing. Now the
 * ResourceManager shows the short name again wherever that is unique, and keeps using the path.
 */
final class QueueNamesPatch extends Patch {
  private static final String MANAGER = "yarn.server.resourcemanager.";
  private static final String APPLICATION = MANAGER + "rmapp.RMAppImpl";

  QueueNamesPatch() {
    super(
        Declaration.interop("queue-names").since(ReleaseLine.V3_3),
        new Change(
                MANAGER + "scheduler.capacity.CapacityScheduler",
                "getQueueUserAclInfo()",
                InAcls.class)
            .in(ProcessType.RESOURCE_MANAGER)
            .when(MANAGER + "scheduler.capacity.CSQueueStore"),
        ofApplications(
            new Change(
                APPLICATION, "createAndGetApplicationReport(String,boolean)", InReport.class)),
        ofApplications(
            new Change(
                MANAGER + "DefaultAMSProcessor",
                "registerApplicationMaster(ApplicationAttemptId,RegisterApplicationMasterRequest,"
                    + "RegisterApplicationMasterResponse)",
                InRegistration.class)),
        shownBy("webapp.dao.AppInfo"),
        shownBy("webapp.RMWebServices"),
        shownBy("RMAppManager$ApplicationSummary"),
        shownBy("metrics.TimelineServiceV1Publisher"),
        shownBy("metrics.TimelineServiceV2Publisher"));
  }

  private static Change shownBy(String type) {
    String getter = "org/apache/hadoop/yarn/server/resourcemanager/rmapp/RMApp.getQueue(";
    return ofApplications(Reroute.of(MANAGER + type, getter, Shown.class));
  }

  private static Change ofApplications(Change change) {
    return change
        .in(ProcessType.RESOURCE_MANAGER)
        .when(MANAGER + "RMAppManager", "getQueuePath", "getQueueInfo");
  }

  static final class InAcls {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This YarnScheduler scheduler, @Advice.Return List<QueueUserACLInfo> queues) {
      for (QueueUserACLInfo queue : queues) {
        queue.setQueueName(QueueNames.shortNameOf(queue.getQueueName(), scheduler));
      }
    }
  }

  static final class InReport {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("scheduler") YarnScheduler scheduler,
        @Advice.Return ApplicationReport report) {
      report.setQueue(QueueNames.shortNameOf(report.getQueue(), scheduler));
    }
  }

  static final class InRegistration {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("rmContext") RMContext manager,
        @Advice.Argument(2) RegisterApplicationMasterResponse response) {
      response.setQueue(QueueNames.shortNameOf(response.getQueue(), manager.getScheduler()));
    }
  }

  static final class Shown {
    static String getQueue(RMApp application) throws IOException {
      Object scheduler = PrivateMembers.read(RMAppImpl.class, application, "scheduler");
      return QueueNames.shortNameOf(application.getQueue(), (YarnScheduler) scheduler);
    }
  }
}
