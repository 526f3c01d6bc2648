package dev.crossfade.it;

import dev.crossfade.agent.WovenJar;
import dev.crossfade.it.programs.TaskStart;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.sandbox.Distribution;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times a task's JVM from start to exit, under each way of giving it the patches. */
class ContainerStartBenchmark {
  private static final int ROUNDS = 21;

  @Test
  void run(@TempDir Path folder) throws Exception {
    StringBuilder report = new StringBuilder();
    for (Distribution hadoop : List.of(Hadoops.OLD, Hadoops.NEW)) {
      Map<String, ProcessBuilder> ways = waysOf(hadoop, folder.resolve(hadoop + ".jar"));
      Map<String, List<Long>> nanos = new LinkedHashMap<>();
      for (int round = 0; round < ROUNDS; round++) {
        for (String way : ways.keySet()) {
          long start = System.nanoTime();
          Cli.run(ways.get(way)).succeed();
          nanos.computeIfAbsent(way, first -> new ArrayList<>()).add(System.nanoTime() - start);
        }
      }
      double stock = median(nanos.get("stock"));
      nanos.forEach(
          (way, times) ->
              report.append(
                  String.format(
                      "%s %-18s median %5.0f ms  %+5.0f ms  %.2fx%n",
                      hadoop, way, median(times), median(times) - stock, median(times) / stock)));
    }
    Files.writeString(Path.of("target/container-start.txt"), report);
    System.out.print(report);
  }

  private static Map<String, ProcessBuilder> waysOf(Distribution hadoop, Path woven)
      throws IOException {
    List<Path> jars = Java.jarsOf(hadoop.home());
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(woven))) {
      WovenJar.write(jars, "", out);
    }
    String task = TaskStart.class.getName();
    String cache = "-Dcrossfade.internal.woven-jar=";
    Map<String, ProcessBuilder> ways = new LinkedHashMap<>();
    ways.put("stock", Java.command(jars, task));
    ways.put(
        "woven jar", Java.command(Stream.concat(Stream.of(woven), jars.stream()).toList(), task));
    ways.put("agent, cached", Java.command(jars, Hadoops.AGENT, cache + woven, task));
    ways.put("agent, weaving", Java.command(jars, Hadoops.AGENT, cache + woven + ".none", task));
    return ways;
  }

  private static double median(List<Long> nanos) {
    return nanos.stream().sorted().toList().get(nanos.size() / 2) / 1e6;
  }
}
