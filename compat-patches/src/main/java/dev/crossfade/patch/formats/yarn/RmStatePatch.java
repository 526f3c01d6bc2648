package dev.crossfade.patch.formats.yarn;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.EnumFallback;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.QueueNames;
import dev.crossfade.patch.common.storage.RmStoreVersion;
import dev.crossfade.patch.common.storage.StorageReports;
import java.io.IOException;
import java.util.Collection;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerRequest;
import org.apache.hadoop.yarn.server.api.protocolrecords.RegisterNodeManagerResponse;
import org.apache.hadoop.yarn.server.api.records.NodeAction;
import org.apache.hadoop.yarn.server.resourcemanager.RMContext;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore.RMState;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStoreAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStoreEvent;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStoreRemoveAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateUpdateAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.records.ApplicationStateData;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 2 reads a Hadoop 3 ResourceManager's stores, but not all that may be in them. It kills an
 * application whose queue is given by its path. 2.7 also dies on an application whose early
 * attempts were removed (YARN-3480), and takes one that ended for one that failed. Until the
 * commit, the stores hold what Hadoop 2 understands, and what 2.7 could not keep is refused.
 */
final class RmStatePatch extends Patch {
  private static final String STORE = RmStoreVersion.OWNER;
  private static final String LABELS = "yarn.nodelabels.CommonNodeLabelsManager";
  private static final String ATTEMPT =
      "yarn.proto.YarnServerResourceManagerRecoveryProtos$ApplicationAttemptStateDataProto";

  RmStatePatch() {
    super(
        Declaration.format("rm-state").upstream("YARN-3480"),
        change(STORE, "checkVersion()", Open.class)
            .assuming(STORE, RmStoreVersion.LOAD, RmStoreVersion.STORE, RmStoreVersion.CURRENT),
        change("yarn.server.resourcemanager.ResourceManager", "recover(RMState)", Repair.class)
            .assuming(STORE, RmStateRepair.UPDATE_APPLICATION, RmStateRepair.UPDATE_ATTEMPT),
        change(
                "yarn.server.resourcemanager.ResourceTrackerService",
                "registerNodeManager(RegisterNodeManagerRequest)",
                MarkFromNode.class)
            .assuming(STORE, RmStateRepair.WRITE_LOCK),
        change(STORE, "removeApplicationAttempt(ApplicationAttemptId)", KeepAttempt.class),
        change(STORE, "handleStoreEvent(RMStateStoreEvent)", Store.class),
        change(
            "yarn.server.resourcemanager.RMAppManager",
            "submitApplication(ApplicationSubmissionContext,long,UserGroupInformation)",
            Submit.class),
        change(LABELS, "addToCluserNodeLabels(Collection)", AddLabels.class),
        change(LABELS, "internalRemoveFromClusterNodeLabels(Collection)", RemoveLabels.class),
        onHadoop3(EnumFallback.writing(ATTEMPT)),
        onHadoop3(EnumFallback.sizing(ATTEMPT)));
  }

  private static Change change(String type, String method, Class<?> advice) {
    return onHadoop3(new Change(type, method, advice));
  }

  private static Change onHadoop3(Change change) {
    return change.in(ProcessType.RESOURCE_MANAGER).when(STORE, "ProxyCA");
  }

  /** Runs each time that this ResourceManager becomes active, before it loads anything. */
  static final class Open {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This RMStateStore store) throws Exception {
      return RmStateTarget.open(store);
    }
  }

  static final class Repair {
    @Advice.OnMethodEnter
    static void enter(@Advice.This ResourceManager manager, @Advice.Argument(0) RMState state)
        throws Exception {
      RMContext context = manager.getRMContext();
      if (RmStateTarget.isKept(context.getStateStore().getConfig())) {
        RmStateRepair.run(context, state);
      }
    }
  }

  static final class MarkFromNode {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("rmContext") RMContext manager,
        @Advice.Argument(0) RegisterNodeManagerRequest request,
        @Advice.Return RegisterNodeManagerResponse response) {
      if (response.getNodeAction() == NodeAction.NORMAL) {
        RmStateRepair.markFromNodeVersion(manager, request.getNMVersion());
      }
    }
  }

  /** Hadoop 2.7 counts the attempts, and expects the numbers from 1 up. It removes none either. */
  static final class KeepAttempt {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This RMStateStore store) {
      return RmStateTarget.isKeptFor27(store.getConfig());
    }
  }

  static final class Store {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This RMStateStore store,
        @Advice.FieldValue("resourceManager") @Nullable ResourceManager manager,
        @Advice.Argument(0) RMStateStoreEvent event) {
      ApplicationStateData application = null;
      if (event instanceof RMStateStoreAppEvent) {
        application = ((RMStateStoreAppEvent) event).getAppState();
      } else if (event instanceof RMStateUpdateAppEvent) {
        application = ((RMStateUpdateAppEvent) event).getAppState();
      } else if (event instanceof RMStateStoreRemoveAppEvent) {
        ApplicationStateData removed = ((RMStateStoreRemoveAppEvent) event).getAppState();
        StorageReports.ofPart(
            removed.getApplicationSubmissionContext().getApplicationId().toString(),
            StorageReports.CAN_GO_BACK);
      }
      if (application != null && manager != null && Formats.areOld(store.getConfig())) {
        QueueNames.shorten(
            application.getApplicationSubmissionContext(), manager.getResourceScheduler());
      }
    }
  }

  static final class Submit {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.Argument(0) ApplicationSubmissionContext application)
        throws YarnException {
      if (RmStateRepair.hasChoiceOfMasters(application) && RmStateTarget.isKeptFor27(conf)) {
        throw new YarnException(
            RmStateTarget.refusal(
                "a choice of nodes or racks for the ApplicationMaster of "
                    + application.getApplicationId(),
                "Make one request for it"));
      }
      try {
        if (Formats.areOld(conf)) {
          LaunchTokens.toOldFormat(application.getAMContainerSpec());
        }
      } catch (IOException e) {
        throw new YarnException(
            "Cannot read the credentials of " + application.getApplicationId(), e);
      }
    }
  }

  static final class AddLabels {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This Service labelManager,
        @Advice.FieldValue("initNodeLabelStoreInProgress") boolean recovering,
        @Advice.Argument(0) @Nullable Collection<NodeLabel> labels)
        throws IOException {
      if (labels == null || !RmStateTarget.isKeptFor27(labelManager.getConfig())) {
        return;
      }
      for (NodeLabel label : labels) {
        if (recovering) {
          RmStateRepair.reportLabel(label, labelManager.getConfig());
        } else if (!label.isExclusive()) {
          throw new IOException(
              RmStateTarget.refusal(
                  "the non-exclusive node label " + label.getName(), "Make it exclusive"));
        }
      }
    }
  }

  static final class RemoveLabels {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(0) Collection<String> labels) {
      for (String label : labels) {
        StorageReports.ofPart(RmStateRepair.LABEL + label, StorageReports.CAN_GO_BACK);
      }
    }
  }
}
