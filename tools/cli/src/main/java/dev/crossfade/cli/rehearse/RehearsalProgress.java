package dev.crossfade.cli.rehearse;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Tells the user what is happening, with the time since the start. */
final class RehearsalProgress {
  private final PrintWriter out;
  private final long start = System.nanoTime();

  RehearsalProgress(PrintWriter out) {
    this.out = out;
  }

  synchronized void step(String text) {
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    out.printf("[%d:%02d] %s%n", seconds / 60, seconds % 60, text);
    out.flush();
  }
}
