package dev.crossfade.sandbox;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;

/** Waits for a state of the cluster. */
public final class Wait {
  public static final Duration LIMIT = Duration.ofMinutes(3);
  private static final long POLL_MILLIS = 50;

  /** A question to the cluster. An {@link IOException} means "not yet". */
  public interface Condition {
    boolean holds() throws IOException;
  }

  private Wait() {}

  /** Returns once the condition holds, and throws if that takes more than three minutes. */
  public static void until(String what, Condition condition) throws InterruptedIOException {
    until(what, LIMIT, condition);
  }

  /** The same with another limit. */
  public static void until(String what, Duration limit, Condition condition)
      throws InterruptedIOException {
    long deadline = System.nanoTime() + limit.toNanos();
    String lastFailure = "";
    while (System.nanoTime() - deadline < 0) {
      try {
        if (condition.holds()) {
          return;
        }
      } catch (IOException e) {
        lastFailure = ": " + e;
      }
      try {
        Thread.sleep(POLL_MILLIS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("Interrupted while waiting for " + what);
      }
    }
    throw new SandboxException("Gave up waiting for " + what + lastFailure);
  }
}
