package dev.crossfade.patch.extras.restart;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.server.nodemanager.recovery.NMStateStoreService.RecoveredContainerStatus;

/**
 * From 2.10, every container is recorded as queued between its localization and its launch. One
 * that is recovered so is launched without a look for its files, and fails. Now it is recovered as
 * requested: it finds its files in the node's cache, and is queued again.
 */
final class NmQueuedPatch extends Patch {
  private static final String STORE = "yarn.server.nodemanager.recovery.NMStateStoreService";

  NmQueuedPatch() {
    super(
        Declaration.extra("nm-queued").since(ReleaseLine.V2_10),
        new Change(STORE + "$RecoveredContainerState", "getStatus()", Request.class)
            .in(ProcessType.NODE_MANAGER)
            .when(STORE + "$RecoveredContainerStatus", "QUEUED"));
  }

  static final class Request {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) RecoveredContainerStatus status) {
      if (status == RecoveredContainerStatus.QUEUED) {
        status = RecoveredContainerStatus.REQUESTED;
      }
    }
  }
}
