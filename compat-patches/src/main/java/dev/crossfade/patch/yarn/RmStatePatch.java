package dev.crossfade.patch.yarn;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Host;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.conf.Formats;
import dev.crossfade.patch.rpc.EnumFallback;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.service.Service;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.NodeLabel;
import org.apache.hadoop.yarn.api.records.ResourceRequest;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStoreAppEvent;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStoreEvent;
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
  private static final String STORE = "yarn.server.resourcemanager.recovery.RMStateStore";
  private static final String ATTEMPT =
      "yarn.proto.YarnServerResourceManagerRecoveryProtos$ApplicationAttemptStateDataProto";

  RmStatePatch() {
    super(
        Declaration.format("rm-state")
            .since(ReleaseLine.V3_3)
            .upstream("YARN-3480")
            .symptom(
                "Back on Hadoop 2, an application whose queue is a path is killed. 2.7 dies on one"
                    + " whose early attempts were removed."),
        change(STORE, "checkVersion()", Open.class)
            .assuming(STORE, ManagerStore.LOAD_VERSION, ManagerStore.CURRENT_VERSION),
        change(STORE, "removeApplicationAttempt(ApplicationAttemptId)", KeepAttempt.class),
        change(STORE, "handleStoreEvent(RMStateStoreEvent)", Store.class),
        change(
            "yarn.server.resourcemanager.RMAppManager",
            "submitApplication(ApplicationSubmissionContext,long,UserGroupInformation)",
            Submit.class),
        change(
            "yarn.nodelabels.CommonNodeLabelsManager",
            "addToCluserNodeLabels(Collection)",
            AddLabels.class),
        onHadoop3(EnumFallback.writing(ATTEMPT)),
        onHadoop3(EnumFallback.sizing(ATTEMPT)));
  }

  private static Change change(String type, String method, Class<?> advice) {
    return onHadoop3(new Change(type, method, advice));
  }

  private static Change onHadoop3(Change change) {
    return change.in(Host.RESOURCE_MANAGER).when(STORE, "ProxyCA");
  }

  /** Runs each time that this ResourceManager becomes active, before it loads anything. */
  static final class Open {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This RMStateStore store) throws Exception {
      return ManagerStore.open(store);
    }
  }

  /** Hadoop 2.7 counts the attempts, and expects the numbers from 1 up. It removes none either. */
  static final class KeepAttempt {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This RMStateStore store) {
      return ManagerStore.isKeptFor27(store.getConfig());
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
      List<ResourceRequest> requests = application.getAMContainerResourceRequests();
      if (requests != null && requests.size() > 1 && ManagerStore.isKeptFor27(conf)) {
        throw new YarnException(
            ManagerStore.refusal(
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
      if (labels == null || recovering || !ManagerStore.isKeptFor27(labelManager.getConfig())) {
        return;
      }
      for (NodeLabel label : labels) {
        if (!label.isExclusive()) {
          throw new IOException(
              ManagerStore.refusal(
                  "the non-exclusive node label " + label.getName(), "Make it exclusive"));
        }
      }
    }
  }
}
