package dev.crossfade.roll.run;

import java.io.InterruptedIOException;
import java.util.function.BooleanSupplier;

/** The time, which a simulation replaces. */
public interface Ticker {
  /** Between two tests of a condition. */
  long TEST_MILLIS = 10;

  /** This machine's. */
  Ticker REAL =
      new Ticker() {
        @Override
        public long millis() {
          return System.currentTimeMillis();
        }

        @Override
        public void sleep(long millis) throws InterruptedIOException {
          try {
            Thread.sleep(millis);
          } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
          }
        }
      };

  long millis();

  void sleep(long millis) throws InterruptedIOException;

  /** Ends early once a condition holds, which must be cheap to test. */
  default void sleep(long millis, BooleanSupplier isDone) throws InterruptedIOException {
    for (long left = millis; left > 0 && !isDone.getAsBoolean(); left -= TEST_MILLIS) {
      sleep(TEST_MILLIS);
    }
  }
}
