package dev.crossfade.roll.run;

import java.io.InterruptedIOException;

/** The time, which a simulation replaces. */
public interface Ticker {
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
}
