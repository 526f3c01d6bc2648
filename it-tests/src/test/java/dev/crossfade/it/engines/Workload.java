package dev.crossfade.it.engines;

import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;

/** An engine's client, which runs its jobs to their end. */
public interface Workload {
  /**
   * Starts the client.
   *
   * @param in a directory of four text files
   * @param gate a filter that each of the four first tasks must run
   */
  JavaProcess start(Sandbox sandbox, String in, String out, Path gate) throws IOException;
}
