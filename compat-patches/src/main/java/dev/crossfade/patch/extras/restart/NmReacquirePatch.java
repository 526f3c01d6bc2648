package dev.crossfade.patch.extras.restart;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * A 2.7 NodeManager checks each second on the containers that it has recovered. If it is stopped
 * during a check, it takes the interrupt for a failure and records that running container as lost
 * (exit code 154). Now the interrupt arrives as what it is, which that NodeManager handles.
 */
final class NmReacquirePatch extends Patch {
  NmReacquirePatch() {
    super(
        Declaration.extra("nm-reacquire").on(ReleaseLine.V2_7),
        new Change(
                "yarn.server.nodemanager.ContainerExecutor",
                "reacquireContainer(String,ContainerId)",
                Unwrap.class)
            .in(ProcessType.NODE_MANAGER)
            .unless("yarn.server.nodemanager.ContainerExecutor", "ContainerReacquisitionContext"));
  }

  static final class Unwrap {
    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(@Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
      // Shell keeps only the text of the interrupt.
      if (thrown != null
          && String.valueOf(thrown.getMessage()).startsWith(InterruptedException.class.getName())) {
        thrown = new InterruptedException().initCause(thrown);
      }
    }
  }
}
