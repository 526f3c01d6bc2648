package dev.crossfade.it.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random workloads go up, through a checkpoint, down and up again. Each step begins with a {@code
 * kill -9} under load, and after each the namespace and all bytes equal a model's. A seed fixes one
 * client's requests, but not which of them a kill interrupts.
 */
class CrashingUpgradeIT {
  @Test
  void aFewSeeds(@TempDir Path directory) throws Exception {
    run(directory, "2.7.3", "3.3.6", 1, 3);
  }

  @Test
  @Tag("extended")
  void moreSeeds(@TempDir Path directory) throws Exception {
    run(directory, "2.7.3", "3.3.6", 4, 10);
  }

  @Test
  @Tag("extended")
  void onTheNewestPair(@TempDir Path directory) throws Exception {
    run(directory, "2.10.2", "3.4.1", 14, 10);
  }

  private static void run(Path directory, String from, String to, int firstSeed, int seeds)
      throws Exception {
    Distribution older = Hadoops.release(from);
    Distribution newer = Hadoops.release(to);
    try (Hdfs hdfs = new Hdfs(directory)) {
      hdfs.sandbox().set("ipc.client.connect.max.retries", "0");
      hdfs.start(older).skipEarlyBlockIds();
      Load load = new Load(hdfs, firstSeed, seeds);

      load.run();
      hdfs.prepare();
      load.crashInto(hdfs.nameNode(), newer, Hdfs.STARTED);
      load.crashInto(hdfs.dataNode(), newer);
      load.run();
      hdfs.checkpoint();
      load.crashInto(hdfs.dataNode(), older);
      hdfs.finalizeUpgrade();
      load.crashInto(hdfs.nameNode(), older);
      load.crashInto(hdfs.nameNode(), newer);
      load.crashInto(hdfs.dataNode(), newer);

      int changes = load.workloads.stream().mapToInt(Workload::acknowledged).sum();
      System.out.println(changes + " acknowledged changes of " + seeds + " seeds were kept");
      assertThat(changes).isGreaterThan(seeds * 100);
      for (Workload workload : load.workloads) {
        workload.abandon();
      }
    }
  }

  private interface Task {
    void run(Workload workload) throws IOException;
  }

  /** Workloads that run side by side on one cluster. */
  private static final class Load {
    private static final int STEPS = 15;

    private final Hdfs hdfs;
    private final Random random;
    private final List<Workload> workloads = new ArrayList<>();

    Load(Hdfs hdfs, int firstSeed, int seeds) throws IOException {
      this.hdfs = hdfs;
      this.random = new Random(firstSeed);
      for (int i = 0; i < seeds; i++) {
        workloads.add(new Workload(hdfs, firstSeed + i));
      }
    }

    /** It may leave files open. */
    void run() throws Exception {
      forEach(
          workload -> {
            for (int i = 0; i < STEPS; i++) {
              workload.step();
            }
          });
    }

    void crashInto(Daemon daemon, Distribution hadoop, String... arguments) throws Exception {
      AtomicInteger stepsLeft =
          new AtomicInteger(workloads.size() * (STEPS + random.nextInt(STEPS)));
      forEach(workload -> runUntilKilled(workload, daemon, stepsLeft));
      hdfs.move(daemon, hadoop, arguments);
      forEach(Workload::verify);
    }

    /** One client's thread kills the daemon, wherever the others are. */
    private static void runUntilKilled(Workload workload, Daemon daemon, AtomicInteger stepsLeft)
        throws IOException {
      try {
        while (daemon.isRunning()) {
          workload.step();
          if (stepsLeft.decrementAndGet() == 0) {
            daemon.kill();
          }
        }
      } catch (IOException e) {
        if (stepsLeft.get() > 0) {
          throw e;
        }
      } finally {
        workload.abandon();
      }
    }

    private void forEach(Task task) throws Exception {
      ExecutorService threads = Executors.newFixedThreadPool(workloads.size());
      try {
        List<Future<?>> results = new ArrayList<>();
        for (Workload workload : workloads) {
          results.add(
              threads.submit(
                  () -> {
                    task.run(workload);
                    return null;
                  }));
        }
        for (Future<?> result : results) {
          result.get();
        }
      } finally {
        threads.shutdownNow();
      }
    }
  }
}
