package dev.crossfade.roll.rehearsal;

import java.io.PrintWriter;
import java.util.concurrent.TimeUnit;

/** Tells the user what is happening, with the time since the start. */
final class Progress {
  private final PrintWriter out;
  private final long start = System.nanoTime();

  Progress(PrintWriter out) {
    this.out = out;
  }

  synchronized void step(String text) {
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - start);
    out.printf("[%d:%02d] %s%n", seconds / 60, seconds % 60, text);
    out.flush();
  }
}
