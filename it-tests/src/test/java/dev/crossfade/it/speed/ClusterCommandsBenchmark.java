package dev.crossfade.it.speed;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.checks.JobCommand;
import dev.crossfade.it.speed.job.Records;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.it.support.Turns;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Times the commands that ask a cluster. It runs 2.7.3, and has two workers. */
class ClusterCommandsBenchmark {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Figures figures = new Figures("cluster-commands");
  private final Commands commands = new Commands(figures);
  private Sandbox sandbox;
  private String conf;

  @Test
  @Timeout(value = 30, unit = TimeUnit.MINUTES)
  void run(@TempDir Path directory) throws Exception {
    try (Operator operator = new Operator(directory)) {
      sandbox = operator.sandbox;
      operator.start(false, 2);
      conf = "--conf=" + sandbox.first(Role.NODE_MANAGER).confDirectory();
      timeCompare();
      timePolicy(directory);
      timeDoctor();
      timeRoll("--file=" + operator.file("cluster.yaml"));
    }
  }

  private void timeCompare() throws Exception {
    String job = JobCommand.of(Records.class, Hadoops.OLD, sandbox);
    Map<String, Integer> sizes = new LinkedHashMap<>();
    List.of(1_000, 1_000_000, 10_000_000).forEach(records -> sizes.put("" + records, records));
    figures.add(
        new Turns("ms for compare, less its two jobs, by records")
            .take(sizes, 0, 3, records -> timeCompare(job, records)));
  }

  private double timeCompare(String job, int records) throws Exception {
    List<Object> words =
        List.of(
            "compare",
            conf,
            "--json",
            "--output=/out",
            "--",
            List.of(job.split(" ")),
            records,
            "/out");
    List<String> report = new ArrayList<>();
    double millis = Turns.millisOf(() -> report.add(Commands.run("\"matched\"", words).out()));
    JsonNode result = JSON.readTree(report.get(0)).at("/jobs/0");
    return millis
        - 1000 * result.requiredAt("/leader/seconds").asDouble()
        - 1000 * result.requiredAt("/shadow/seconds").asDouble();
  }

  private void timePolicy(Path directory) throws Exception {
    for (int rules : List.of(10, 2_000, 20_000)) {
      Path file =
          Files.writeString(
              directory.resolve("policy"),
              IntStream.range(0, rules)
                  .mapToObj(i -> "use hadoop3 when queue=team" + i + " name=daily*\n")
                  .collect(joining("", "default hadoop2\n", "")));
      commands.time("policy set, " + rules + " rules", "", "policy", "set", conf, "--file", file);
      commands.time("policy show, the same", "team" + (rules - 1), "policy", "show", conf);
      commands.time("policy explain, the same", "hadoop2", "policy", "explain", conf, "--user=x");
    }
  }

  private void timeDoctor() throws Exception {
    try (Replay node = new Replay(sandbox.first(Role.NODE_MANAGER), page -> page)) {
      for (int nodes : List.of(10, 1_000, 10_000)) {
        try (Replay manager =
            new Replay(sandbox.first(Role.RESOURCE_MANAGER), page -> listing(nodes, node, page))) {
          commands.time(
              "doctor, " + nodes + " NodeManagers",
              nodes + " x NodeManager",
              "doctor",
              "--ignore=daemon-start",
              conf,
              "-Dyarn.resourcemanager.webapp.address=" + manager.address());
        }
      }
    }
  }

  /** Makes the ResourceManager's list of nodes name one of them many times. */
  private static String listing(int nodes, Replay node, String page) throws IOException {
    if (!page.contains("LiveNodeManagers")) {
      return page;
    }
    JsonNode answer = JSON.readTree(page);
    ObjectNode bean = (ObjectNode) answer.at("/beans/0");
    ObjectNode first = (ObjectNode) JSON.readTree(bean.get("LiveNodeManagers").asText()).get(0);
    first.put("NodeHTTPAddress", node.address());
    bean.put("LiveNodeManagers", JSON.writeValueAsString(Collections.nCopies(nodes, first)));
    return answer.toString();
  }

  private void timeRoll(String file) throws Exception {
    Daemon dataNode = sandbox.first(Role.DATA_NODE);
    String address = dataNode.setting("dfs.datanode.address").replaceFirst(".*:", "localhost:");
    commands.time("roll plan", "datanode", "roll", "plan", file);
    commands.time("roll healthy", ": yes", "roll", "healthy", file, address);
  }
}
