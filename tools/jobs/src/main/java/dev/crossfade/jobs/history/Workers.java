package dev.crossfade.jobs.history;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Works through a list on several threads. The first failure ends the work, and is thrown. */
final class Workers<T> {
  /** What to do with one item. */
  interface Task<T> {
    /** Says whether further items are wanted. */
    boolean run(T item) throws IOException;
  }

  private final Queue<T> items;
  private final Task<T> task;
  private volatile @Nullable Throwable failure;

  Workers(Collection<T> items, Task<T> task) {
    this.items = new ConcurrentLinkedQueue<>(items);
    this.task = task;
  }

  void run(int count) throws IOException {
    Thread[] threads = new Thread[count];
    for (int i = 0; i < count; i++) {
      threads[i] = new Thread(this::work, "records-" + i);
      threads[i].setUncaughtExceptionHandler((thread, thrown) -> failure = thrown);
      threads[i].start();
    }
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      items.clear();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while reading the records");
    }
    Throwable thrown = failure;
    if (thrown instanceof IOException) {
      throw (IOException) thrown;
    }
    if (thrown != null) {
      throw thrown instanceof RuntimeException
          ? (RuntimeException) thrown
          : new IllegalStateException(thrown);
    }
  }

  private void work() {
    try {
      for (T item = items.poll(); item != null && failure == null; item = items.poll()) {
        if (!task.run(item)) {
          items.clear();
        }
      }
    } catch (IOException e) {
      failure = e;
    }
  }
}
