package dev.crossfade.jobs.clients;

import dev.crossfade.selector.CrossfadeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads logs on several threads. They are plain ones, as an executor needs memory to report that a
 * task has run out of it.
 */
final class CounterThreads {
  private static final int MAX_THREADS = 8;

  /** A thread's buffer takes 1 MiB, and a small heap needs nearly all its room for the rows. */
  private static final long HEAP_BYTES_PER_THREAD = 16L << 20;

  private final List<AuditLog> logs;
  private final Supplier<LineCounter> counters;
  private volatile @Nullable Throwable failure;

  CounterThreads(List<AuditLog> logs, Supplier<LineCounter> counters) {
    this.logs = logs;
    this.counters = counters;
  }

  void countAll() throws InterruptedException {
    Runtime jvm = Runtime.getRuntime();
    long affordable = Math.max(1, Math.min(MAX_THREADS, jvm.maxMemory() / HEAP_BYTES_PER_THREAD));
    Thread[] threads = new Thread[Math.min((int) affordable, jvm.availableProcessors())];
    for (int i = 0; i < threads.length; i++) {
      // Each starts at its own log, as only one thread at a time can inflate a file.
      List<AuditLog> turn = new ArrayList<>(logs);
      Collections.rotate(turn, -i * logs.size() / threads.length);
      threads[i] = new Thread(() -> count(turn), "line-counter-" + i);
      threads[i].setUncaughtExceptionHandler((thread, thrown) -> failure = thrown);
      threads[i].start();
    }
    for (Thread thread : threads) {
      thread.join();
    }
    Throwable thrown = failure;
    if (thrown != null) {
      throw thrown instanceof CrossfadeException
          ? (CrossfadeException) thrown
          : new IllegalStateException(thrown);
    }
  }

  private void count(List<AuditLog> turn) {
    LineCounter counter = counters.get();
    for (AuditLog log : turn) {
      boolean more = true;
      while (more && failure == null) {
        more = counter.countSomeOf(log);
      }
    }
  }
}
