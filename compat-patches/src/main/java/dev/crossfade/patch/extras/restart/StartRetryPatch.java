package dev.crossfade.patch.extras.restart;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import net.bytebuddy.asm.Advice;
import org.jspecify.annotations.Nullable;

/**
 * A caller repeats its request to start a container if the NodeManager refuses or ends the
 * connection, but not if it resets it, or ends it during the login: the retry policy goes by the
 * exception's class, and these arrive as a plain {@code IOException}. Now they count as an end.
 */
final class StartRetryPatch extends Patch {
  private static final String CLIENT =
      "yarn.api.impl.pb.client.ContainerManagementProtocolPBClientImpl";

  StartRetryPatch() {
    super(
        Declaration.extra("start-retry"),
        new Change(CLIENT, "startContainers(StartContainersRequest)", Retry.class)
            .in(ProcessType.CONTAINER, ProcessType.RESOURCE_MANAGER)
            .when(CLIENT));
  }

  static final class Retry {
    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(@Advice.Thrown(readOnly = false) @Nullable Throwable thrown) {
      if (thrown != null && thrown.getClass() == IOException.class && isBrokenConnection(thrown)) {
        thrown = new EOFException(thrown.getMessage()).initCause(thrown);
      }
    }

    static boolean isBrokenConnection(Throwable thrown) {
      Throwable root = thrown;
      while (root.getCause() != null) {
        root = root.getCause();
      }
      // A channel gives these two errors no class of their own.
      String text = String.valueOf(root.getMessage());
      return root instanceof EOFException
          || root instanceof SocketException
          || text.startsWith("Connection reset")
          || text.startsWith("Broken pipe");
    }
  }
}
