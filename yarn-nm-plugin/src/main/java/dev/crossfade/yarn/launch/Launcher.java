package dev.crossfade.yarn.launch;

import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;

/** Makes the final changes to a container's launch script. */
public interface Launcher {
  /** How every diagnostic and health report of the plugin begins. */
  String MESSAGE_PREFIX = "Crossfade: ";

  /** Returns what to write. Throws to fail the container, with the message as its diagnostic. */
  LaunchScript prepare(PendingLaunch launch) throws IOException;

  /** What to tell the application's owner if this container, as its ApplicationMaster, fails. */
  default Optional<String> noticeFor(Container container, ContainerIsolation isolation) {
    return Optional.empty();
  }
}
