package dev.crossfade.patch.interop.mapreduce;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.api.records.Priority;
import org.jspecify.annotations.Nullable;

/**
 * A 2.7 ResourceManager tells an ApplicationMaster no priority. In a later release, that of an uber
 * job then throws at each heartbeat, and never lets its task commit. Now it reads the default.
 */
final class UberJobPatch extends Patch {
  private static final String ANSWER = "yarn.api.protocolrecords.impl.pb.AllocateResponsePBImpl";

  UberJobPatch() {
    super(
        Declaration.interop("uber-job").since(ReleaseLine.V2_10),
        new Change(ANSWER, "getApplicationPriority()", DefaultIfUnknown.class)
            .in(ProcessType.CONTAINER)
            .when(ANSWER, "getApplicationPriority"));
  }

  static final class DefaultIfUnknown {
    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) @Nullable Priority priority) {
      if (priority == null) {
        priority = Priority.newInstance(0);
      }
    }
  }
}
