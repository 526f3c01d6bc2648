package dev.crossfade.jobs.history;

import dev.crossfade.selector.record.RecordReader;
import dev.crossfade.selector.state.RecordStore;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.StreamCorruptedException;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.zip.ZipException;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.jspecify.annotations.Nullable;

/** Reads files of records on several threads, the newest file first. */
final class ReaderThreads {
  private static final int MAX_THREADS = 8;

  /** What to do with one file. */
  interface Task {
    /** Says whether further files are wanted. */
    boolean read(RecordReader reader) throws IOException;
  }

  private final RecordStore store;
  private final Deque<Path> files;
  private final Task task;
  private final Map<Path, String> damaged = new ConcurrentSkipListMap<>();
  private volatile @Nullable Throwable failure;

  ReaderThreads(RecordStore store, List<Path> oldestFirst, Task task) {
    this.store = store;
    this.files = new ConcurrentLinkedDeque<>(oldestFirst);
    this.task = task;
  }

  /** Returns what is wrong with each damaged file. Any other failure ends the reading. */
  Map<Path, String> run() throws IOException {
    // One more than there are cores, since a thread waits for HDFS at each file.
    Thread[] threads =
        new Thread[Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors() + 1)];
    for (int i = 0; i < threads.length; i++) {
      threads[i] = new Thread(this::readFiles, "record-reader-" + i);
      threads[i].setUncaughtExceptionHandler((thread, thrown) -> failure = thrown);
      threads[i].start();
    }
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException e) {
      files.clear();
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
    return damaged;
  }

  private void readFiles() {
    for (Path file = files.pollLast(); file != null && failure == null; file = files.pollLast()) {
      try (RecordReader reader = store.open(file)) {
        if (!task.read(reader)) {
          files.clear();
        }
      } catch (EOFException e) {
        damaged.put(file, "it ends too early");
      } catch (ZipException
          | StreamCorruptedException
          | ChecksumException
          | BlockMissingException e) {
        damaged.put(file, String.valueOf(e.getMessage()));
      } catch (FileNotFoundException expired) {
        // Its day has passed the retention since the files were listed.
      } catch (IOException e) {
        failure = e;
      }
    }
  }
}
