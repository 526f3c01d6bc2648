package dev.crossfade.roll.journal;

import java.io.IOException;

/** Where a running roll writes its events: a {@link Journal}, or a simulation's memory. */
public interface EventLog {
  /** Returns once the event would survive this process. */
  void append(Event event) throws IOException;

  RollState state();
}
