package dev.crossfade.yarn.launch;

import java.io.IOException;

/** Makes the final changes to a container's launch script. */
public interface Launcher {
  /** How every diagnostic and health report of the plugin begins. */
  String MESSAGE_PREFIX = "Crossfade: ";

  /** Returns what to write. Throws to fail the container, with the message as its diagnostic. */
  LaunchScript prepare(PendingLaunch launch) throws IOException;

  /** May add to the diagnostics of a container that it has launched. */
  default void explain(EndedLaunch launch) {}
}
