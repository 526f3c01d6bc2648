package dev.crossfade.it.restart;

import dev.crossfade.sandbox.Daemon;
import java.io.IOException;

/** How a daemon ends. */
public enum Stop {
  ORDERLY,
  KILL;

  public void end(Daemon daemon) throws IOException {
    if (this == ORDERLY) {
      daemon.stop();
    } else {
      daemon.kill();
    }
  }
}
