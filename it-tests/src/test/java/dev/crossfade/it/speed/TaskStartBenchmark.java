package dev.crossfade.it.speed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.engines.EngineCluster;
import dev.crossfade.it.speed.job.BusyTask;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Turns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real tasks on a stock cluster and on one with Crossfade. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class TaskStartBenchmark {
  private static final int ROUNDS = 3;
  private static final String OURS = "Crossfade";
  private static final String BORROWING = "Crossfade, old libraries";
  private static final String ONE_AT_A_TIME = "-Dmapreduce.map.memory.mb=1024";
  private static final String NO_ARCHIVE = "-Dmapreduce.map.java.opts=-Xmx256m -Xshare:auto";

  private record Way(OneNode cluster, Distribution client, List<String> options) {
    Map<String, List<String>> run(int tasks, String... more) throws IOException {
      return cluster.run(client, tasks, options, List.of(more));
    }
  }

  @Test
  void onHadoop3(@TempDir Path directory) throws Exception {
    Figures figures = new Figures("task-start-hadoop3");
    Distribution hadoop = Hadoops.NEW;
    try (OneNode stock = new OneNode(directory.resolve("stock"), hadoop, Optional.empty());
        OneNode ours =
            new OneNode(directory.resolve("ours"), hadoop, Optional.of(Hadoops.PLUGIN))) {
      Map<String, Way> pair = pairOf(stock, ours, hadoop);
      Way framework = new Way(stock, hadoop, EngineCluster.framework(stock.sandbox, hadoop));
      framework.run(1);
      Map<String, Way> all = new LinkedHashMap<>(pair);
      all.put("stock, warm framework", framework);
      all.put("Crossfade, no archive", new Way(ours, hadoop, List.of(NO_ARCHIVE)));

      timeTasks(all, figures);
      figures.add(timeSmallestJob(pair, framework));
      figures.add(
          new Turns("ms for a job of 50 tasks")
              .take(pair, 0, ROUNDS, way -> Turns.millisOf(() -> way.run(50))));
      for (int words : List.of(500_000, 10_000_000)) {
        figures.add(
            new Turns("ms from a task's first record to its last, of " + words)
                .take(pair, 0, ROUNDS, way -> timeBusyTask(way, words)));
      }
    }
  }

  @Test
  void onHadoop2(@TempDir Path directory) throws Exception {
    Distribution hadoop = Hadoops.OLD;
    try (OneNode stock = new OneNode(directory.resolve("stock"), hadoop, Optional.empty());
        OneNode ours =
            new OneNode(directory.resolve("ours"), hadoop, Optional.of(Hadoops.PLUGIN))) {
      timeTasks(pairOf(stock, ours, hadoop), new Figures("task-start-hadoop2"));
    }
  }

  @Test
  void withOldLibraries(@TempDir Path directory) throws Exception {
    Distribution hadoop = Hadoops.NEW;
    String borrow = "-Dcrossfade.job.old-libraries=true";
    try (OneNode ours = new OneNode(directory, hadoop, Optional.of(Hadoops.PLUGIN))) {
      ours.runJobsUntilArchived(hadoop);
      ours.run(hadoop, 20, borrow);
      await().until(() -> ours.node.log().matches("(?s).*has archived [^\n]*@old-libraries.*"));
      assertThat(ours.node.log())
          .as("the archive reaches to the last of Hadoop's jars")
          .containsPattern("has archived .*@old-libraries[^:]*/share/hadoop/mapreduce/");
      Map<String, Way> ways = new LinkedHashMap<>();
      ways.put(OURS, new Way(ours, hadoop, List.of()));
      ways.put(BORROWING, new Way(ours, hadoop, List.of(borrow)));

      timeTasks(ways, new Figures("task-start-old-libraries"));
    }
  }

  private static Map<String, Way> pairOf(OneNode stock, OneNode ours, Distribution hadoop)
      throws IOException {
    ours.runJobsUntilArchived(hadoop);
    // Its daemons are then as warm.
    stock.run(hadoop, 20);
    Map<String, Way> ways = new LinkedHashMap<>();
    ways.put("stock", new Way(stock, hadoop, List.of()));
    ways.put(OURS, new Way(ours, hadoop, List.of()));
    return ways;
  }

  private static void timeTasks(Map<String, Way> ways, Figures figures) throws IOException {
    Turns millis = new Turns("ms from a task's launch to its first record");
    Turns memory = new Turns("MiB resident");
    for (int round = 0; round < ROUNDS; round++) {
      for (String way : ways.keySet()) {
        Map<String, List<String>> facts = ways.get(way).run(5, ONE_AT_A_TIME);
        assertThat(facts.get("archive"))
            .containsOnly(String.valueOf(way.equals(OURS) || way.equals(BORROWING)));
        facts.get("millis").forEach(value -> millis.of(way).add(Long.parseLong(value)));
        facts.get("kib").forEach(value -> memory.of(way).add(Long.parseLong(value) / 1024.0));
      }
    }
    figures.add(millis);
    figures.add(memory);
  }

  /** A node fetches a cold framework before the first launch, so only a whole job shows that. */
  private static Turns timeSmallestJob(Map<String, Way> pair, Way framework) throws Exception {
    Map<String, Turns.Work> jobs = new LinkedHashMap<>();
    pair.forEach((name, way) -> jobs.put(name, () -> way.run(1)));
    jobs.put("stock, warm framework", () -> framework.run(1));
    jobs.put(
        "stock, cold framework",
        () -> {
          framework.cluster().touch("/*/mapreduce-*.tar");
          framework.run(1);
        });
    return new Turns("ms for a job of one task").take(jobs, 0, ROUNDS, Turns::millisOf);
  }

  private static double timeBusyTask(Way way, int words) throws IOException {
    return Long.parseLong(
        way.cluster()
            .run(BusyTask.class, way.client(), 1, ONE_AT_A_TIME, "-Dwords=" + words)
            .get("millis")
            .get(0));
  }
}
