package dev.crossfade.it.speed;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.engines.EngineCluster;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sample;
import dev.crossfade.sandbox.Distribution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real tasks on a stock cluster and on one with Crossfade, in turns. */
class TaskStartBenchmark {
  private static final Distribution HADOOP = Hadoops.NEW;
  private static final int ROUNDS = 3;
  private static final int JOB_ROUNDS = 2;
  private static final String ONE_AT_A_TIME = "-Dmapreduce.map.memory.mb=1024";

  private final StringBuilder report = new StringBuilder();

  private interface Way {
    Map<String, List<String>> run(int tasks, List<String> options) throws IOException;
  }

  @Test
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void run(@TempDir Path folder) throws Exception {
    try (OneNode stock = new OneNode(folder.resolve("stock"), HADOOP, Optional.empty());
        OneNode ours = new OneNode(folder.resolve("ours"), HADOOP, Optional.of(Hadoops.PLUGIN))) {
      List<String> framework = EngineCluster.framework(stock.sandbox, HADOOP);
      Map<String, Way> ways = new LinkedHashMap<>();
      ways.put("stock", (tasks, options) -> stock.run(HADOOP, tasks, options));
      ways.put(
          "stock, framework path",
          (tasks, options) -> stock.run(HADOOP, tasks, framework, options));
      ways.put("Crossfade", (tasks, options) -> ours.run(HADOOP, tasks, options));
      ways.put(
          "Crossfade, no archive",
          (tasks, options) ->
              ours.run(HADOOP, tasks, "-Dmapreduce.map.java.opts=-Xmx256m -Xshare:auto", options));
      ours.earnArchive(HADOOP);
      stock.run(HADOOP, 1, framework);

      timeTasks(ways);
      System.out.print(report);
      ways.keySet().retainAll(Set.of("stock", "Crossfade"));
      timeJobs(ways);
    }
    Files.writeString(Path.of("target/task-start.txt"), report);
  }

  private void timeTasks(Map<String, Way> ways) throws IOException {
    Map<String, Sample> millis = new LinkedHashMap<>();
    Map<String, Sample> memory = new LinkedHashMap<>();
    for (int round = 0; round < ROUNDS; round++) {
      for (String way : ways.keySet()) {
        Map<String, List<String>> facts = ways.get(way).run(4, List.of(ONE_AT_A_TIME));
        assertThat(facts.get("archive")).containsOnly(String.valueOf(way.equals("Crossfade")));
        facts.get("millis").forEach(value -> sampleOf(way, millis).add(Long.parseLong(value)));
        facts
            .get("kib")
            .forEach(value -> sampleOf(way, memory).add(Long.parseLong(value) / 1024.0));
      }
    }
    tell("ms to the first record", millis);
    tell("MiB resident", memory);
  }

  private void timeJobs(Map<String, Way> ways) throws IOException {
    Map<String, Sample> millis = new LinkedHashMap<>();
    for (int round = 0; round < JOB_ROUNDS; round++) {
      for (String way : ways.keySet()) {
        long start = System.nanoTime();
        assertThat(ways.get(way).run(50, List.of()).get("millis")).hasSize(50);
        sampleOf(way, millis).add((System.nanoTime() - start) / 1e6);
      }
    }
    tell("ms for 50 tasks", millis);
  }

  private static Sample sampleOf(String way, Map<String, Sample> samples) {
    return samples.computeIfAbsent(way, first -> new Sample());
  }

  private void tell(String what, Map<String, Sample> samples) {
    samples.forEach(
        (way, sample) ->
            report.append(
                "%-22s %s %s; stock / this = %.2f%n"
                    .formatted(
                        way, sample, what, samples.get("stock").median() / sample.median())));
  }
}
