package dev.crossfade.yarn.launch;

import java.io.IOException;

/** Has the last word on a container's launch script. */
public interface Launcher {
  /** How every diagnostic and health report of the plugin begins. */
  String REFUSAL = "Crossfade: ";

  /** Returns what to write. Throws to fail the container, with the message as its diagnostic. */
  Script prepare(Launch launch) throws IOException;
}
