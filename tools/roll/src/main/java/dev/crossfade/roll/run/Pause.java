package dev.crossfade.roll.run;

/** Ends a run in a state from which it can be resumed. */
final class Pause extends Exception {
  private static final long serialVersionUID = 1L;

  Pause(String reason) {
    super(reason);
  }
}
