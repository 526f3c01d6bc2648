package dev.crossfade.it.speed;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.programs.TaskStart;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.Turns;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times a task's JVM from start to exit, under each way of giving it the patches. */
class ContainerStartBenchmark {
  private static final int ROUNDS = 21;

  @Test
  void run(@TempDir Path directory) throws Exception {
    Figures figures = new Figures("container-start");
    for (Distribution hadoop : List.of(Hadoops.OLD, Hadoops.NEW)) {
      Map<String, ProcessBuilder> ways = waysOf(hadoop, directory.resolve(hadoop + ".jar"));
      figures.add(
          new Turns("ms on " + hadoop)
              .take(ways, 1, ROUNDS, way -> Turns.millisOf(() -> Cli.run(way).succeed())));
    }
  }

  private static Map<String, ProcessBuilder> waysOf(Distribution hadoop, Path woven)
      throws IOException {
    List<Path> jars = Java.jarsOf(hadoop.home());
    String task = TaskStart.class.getName();
    String cache = "-Dcrossfade.internal.woven-jar=";
    Map<String, ProcessBuilder> ways = new LinkedHashMap<>();
    ways.put("stock", Java.command(jars, task));
    ways.put("woven jar", Java.command(Java.woven(jars, "", woven), task));
    ways.put("agent, cached", Java.command(jars, Hadoops.AGENT, cache + woven, task));
    ways.put("agent, weaving", Java.command(jars, Hadoops.AGENT, cache + woven + ".none", task));
    return ways;
  }
}
