package dev.crossfade.patch.yarn;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Host;
import dev.crossfade.agent.Patch;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.api.records.ResourceUtilization;
import org.jspecify.annotations.Nullable;

/**
 * A 2.7 NodeManager does not report how busy its machine is. While one is registered, a Hadoop 3
 * ResourceManager fails to list any node, on its web page and over REST. Now that node shows as
 * idle.
 */
public final class NodeListPatch extends Patch {
  private static final String REPORT = "yarn.server.resourcemanager.scheduler.SchedulerNodeReport";

  public NodeListPatch() {
    super(
        "node-list",
        new Change(REPORT, "getUtilization()", IdleIfUnknown.class)
            .in(Host.RESOURCE_MANAGER)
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
