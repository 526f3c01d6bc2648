package dev.crossfade.patch.interop.yarn;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.jspecify.annotations.Nullable;

/**
 * A 2.7 NodeManager does not report how busy its machine is. While one is registered, a later
 * ResourceManager fails to list any node, on its web page and over REST. Now that node shows as
 * idle.
 */
final class NodeListPatch extends Patch {
  private static final String REPORT = "yarn.server.resourcemanager.scheduler.SchedulerNodeReport";

  NodeListPatch() {
    super(
        Declaration.interop("node-list").since(ReleaseLine.V2_10),
        new Change(REPORT, "getUtilization()", IdleIfUnknown.class)
            .in(ProcessType.RESOURCE_MANAGER)
            .when(REPORT, "getUtilization"));
  }

  static final class IdleIfUnknown {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) @Nullable ResourceUtilization utilization) {
      if (utilization == null) {
        utilization = ResourceUtilization.newInstance(0, 0, 0);
      }
    }
  }
}
