package dev.crossfade.yarn;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Work on the plugin's own threads, which must never end the NodeManager or keep it alive. */
final class BackgroundTasks {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundTasks.class);

  /** Work that may call the cluster. */
  interface Task {
    void run() throws IOException;
  }

  private BackgroundTasks() {}

  static ThreadFactory threads(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** Its thread ends when it is idle, so there is nothing to stop. */
  static Executor queue(String name) {
    return new ThreadPoolExecutor(
        0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), threads(name));
  }

  static Runnable logged(String what, Task task) {
    return () -> {
      try {
        task.run();
      } catch (CrossfadeException e) {
        LOG.error("{} failed: {}", what, e.getMessage());
      } catch (IOException e) {
        LOG.warn("{} failed: {}", what, Printable.withoutTrace(e));
      } catch (RuntimeException | LinkageError e) {
        LOG.error("{} failed", what, e);
      }
    };
  }
}
