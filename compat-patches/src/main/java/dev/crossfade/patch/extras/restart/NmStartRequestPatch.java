package dev.crossfade.patch.extras.restart;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.api.protocolrecords.StartContainersResponse;
import org.apache.hadoop.yarn.exceptions.NMNotYetReadyException;
import org.apache.hadoop.yarn.server.api.ResourceManagerConstants;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeStatusUpdater;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMStateStoreService.RecoveredContainerState;

/**
 * A restarting NodeManager refuses a request to start a container in three ways that callers take
 * as final: while it stops, until it has registered again (from 2.10), and when the caller repeats
 * a request whose answer was lost. Now the first two make the caller try again, as every stock
 * client does, and the third gets the lost answer.
 */
final class NmStartRequestPatch extends Patch {
  private static final String MANAGER =
      "yarn.server.nodemanager.containermanager.ContainerManagerImpl";

  NmStartRequestPatch() {
    super(
        Declaration.extra("nm-start-request"),
        new Change(MANAGER, "recoverContainer(RecoveredContainerState)", Recover.class)
            .in(ProcessType.NODE_MANAGER),
        new Change(MANAGER, "startContainers(StartContainersRequest)", Start.class)
            .in(ProcessType.NODE_MANAGER));
  }

  static final class Recover {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("context") Context context,
        @Advice.Argument(0) RecoveredContainerState container)
        throws IOException {
      RepeatedStarts.expect(container.getStartRequest(), context.getContainerTokenSecretManager());
    }
  }

  static final class Start {
    @Advice.OnMethodEnter
    static void enter(@Advice.FieldValue("nodeStatusUpdater") NodeStatusUpdater updater)
        throws NMNotYetReadyException {
      if (updater.getRMIdentifier() == ResourceManagerConstants.RM_INVALID_IDENTIFIER) {
        throw new NMNotYetReadyException("The NodeManager has not registered yet");
      }
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("serviceStopped") boolean stopping,
        @Advice.Return(readOnly = false) StartContainersResponse response)
        throws NMNotYetReadyException {
      if (!response.getFailedRequests().isEmpty()) {
        if (stopping) {
          throw new NMNotYetReadyException("The NodeManager is stopping");
        }
        response = RepeatedStarts.accept(response);
      }
    }
  }
}
