package dev.crossfade.cluster.message;

import java.util.Optional;

/** Explains an {@link OutOfMemoryError} to the operator. */
public final class MemoryShortage {
  private static final long LEAST_ADVISED_MIB = 256;

  private MemoryShortage() {}

  /** The explanation, if one caused the failure. Worker threads and reflection wrap it. */
  public static Optional<String> behind(Throwable failure) {
    // A parallel stream throws a copy with no message, whose cause is the original.
    Throwable original = null;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof OutOfMemoryError) {
        original = cause;
      }
    }
    return original == null ? Optional.empty() : Optional.of(describe(original));
  }

  private static String describe(Throwable error) {
    String reason = String.valueOf(error.getMessage());
    if (reason.contains("native thread")) {
      return "Java cannot start another thread. Check this user's limits (ulimit -u) and the"
          + " host's free memory";
    }
    long heapMib = Runtime.getRuntime().maxMemory() >> 20;
    long advisedMib = Math.max(LEAST_ADVISED_MIB, Long.highestOneBit(heapMib) * 4);
    // A Formatter would need memory to load its classes and locale.
    return "ran out of memory with a heap of "
        + heapMib
        + " MiB ("
        + reason
        + "). Give it more, as with CROSSFADE_OPTS=-Xmx"
        + advisedMib
        + "m";
  }
}
