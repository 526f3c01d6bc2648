package dev.crossfade.cli;

import java.util.Optional;

/** Explains an {@link OutOfMemoryError} to the operator. */
public final class MemoryShortage {
  private static final long LEAST_ADVISED_MIB = 256;

  private MemoryShortage() {}

  /** The explanation, if one caused the failure. Worker threads and reflection wrap it. */
  public static Optional<String> behind(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        return Optional.of(describe((OutOfMemoryError) cause));
      }
    }
    return Optional.empty();
  }

  static String describe(OutOfMemoryError error) {
    String reason = String.valueOf(error.getMessage());
    if (reason.contains("native thread")) {
      return "Java cannot start another thread. Check this user's limits (ulimit -u) and the"
          + " host's free memory";
    }
    long heapMib = Runtime.getRuntime().maxMemory() >> 20;
    return String.format(
        "ran out of memory with a heap of %s MiB (%s). Give it more, as with"
            + " CROSSFADE_OPTS=-Xmx%sm",
        heapMib, reason, Math.max(LEAST_ADVISED_MIB, Long.highestOneBit(heapMib) * 4));
  }
}
