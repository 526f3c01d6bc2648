package dev.crossfade.it.speed;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.rpc.NameNodeRpc;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.replicas.BalancerList;
import dev.crossfade.it.replicas.GeneratedImage;
import dev.crossfade.it.replicas.SimulatedDataNode;
import dev.crossfade.it.replicas.SimulatedHdfs;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Limits;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * The check for last replicas, for a DataNode with a million blocks on one disk. The check runs in
 * a JVM of its own, while a client in this one makes a call that needs the write lock.
 */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class LastReplicasBenchmark {
  private static final int BLOCKS = 1_000_000;
  private static final int OTHER_NODES = 4;
  private static final int CLIENT_PAUSE_MILLIS = 5;
  private static final Pattern HOLD =
      Pattern.compile("read.lock held (?:for|at .*? for) (\\d+) ?ms");
  private static final Pattern GC_PAUSE = Pattern.compile("Pause .* (\\d+)\\.\\d+ms");

  private final GeneratedImage image = new GeneratedImage(BLOCKS, file -> 3);
  private Figures figures;
  private SimulatedHdfs hdfs;
  private SimulatedDataNode full;

  @Test
  void withTheAgent(@TempDir Path directory) throws Exception {
    try (SimulatedHdfs started = new SimulatedHdfs(directory, "3.3.6")) {
      figures = new Figures("last-replicas-agent");
      fill(started, Hadoops.AGENT);
      measure("idle", "waited");
      for (int run = 0; run < 3; run++) {
        measure("roll", "cleared");
      }
      // Every block is now a last replica, and the roll has to wait.
      measure("roll-with-others-down", "more than 50000 blocks");
      // Last, as the NameNode collects its garbage long afterwards.
      for (int run = 0; run < 3; run++) {
        measure("getBlocks", "cleared");
      }
    }
  }

  @Test
  void withoutIt(@TempDir Path directory) throws Exception {
    try (SimulatedHdfs started = new SimulatedHdfs(directory, "2.10.2")) {
      figures = new Figures("last-replicas-stock");
      fill(started);
      measure("idle", "waited");
      measure("roll", "cleared");
      measure("getBlocks", "cleared");
    }
  }

  private void fill(SimulatedHdfs started, String... agent) throws IOException {
    hdfs = started;
    List<String> options = new ArrayList<>(List.of(agent));
    Collections.addAll(
        options,
        "-Xms4g -Xmx4g -XX:TieredStopAtLevel=4 -XX:-UseSerialGC -XX:+UseG1GC -Xlog:gc".split(" "));
    hdfs.nameNode
        .javaOptions(options.toArray(String[]::new))
        .set("dfs.namenode.read-lock-reporting-threshold-ms", "5")
        .set("dfs.lock.suppress.warning.interval", "0s");
    // The default, so that a stalled NameNode does not make its DataNodes look silent.
    hdfs.sandbox.unset("dfs.heartbeat.interval");
    hdfs.start(image);
    full = hdfs.addDataNode();
    List<Block> blocks = image.blocks(file -> true);
    // In a real NameNode, a disk's blocks are scattered over the heap.
    Collections.shuffle(blocks, new Random(1));
    full.report(blocks);
    for (int i = 0; i < OTHER_NODES; i++) {
      int node = i;
      hdfs.addDataNode().report(image.blocks(file -> file % OTHER_NODES / 2 == node / 2));
    }
    await().until(() -> hdfs.nameNode.log().contains("scan for invalid, over- and under"));
    await().until(() -> hdfs.nameNode.web().asNameNode().safeMode().isEmpty());
  }

  private void measure(String check, String expected) throws Exception {
    int logged = hdfs.nameNode.log().length();
    Path output = hdfs.sandbox.directory().resolve("check.log");
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin/java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-Xmn16m",
                "-Xms32m",
                "-Xmx4g",
                "-cp",
                hdfs.sandbox.confDirectory() + ":" + System.getProperty("java.class.path"),
                Check.class.getName(),
                check,
                hdfs.address,
                full.member().id,
                full.member().address.replaceFirst(".*:", ""))
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    List<Double> calls = new ArrayList<>();
    try {
      while (!process.waitFor(CLIENT_PAUSE_MILLIS, TimeUnit.MILLISECONDS)) {
        long start = System.nanoTime();
        hdfs.files().setPermission(path("/"), FsPermission.getDirDefault());
        calls.add((System.nanoTime() - start) / 1e6);
      }
    } finally {
      process.destroyForcibly();
    }
    Collections.sort(calls);
    String log = hdfs.nameNode.log().substring(logged);
    List<String> lines = Files.readAllLines(output);
    assertThat(String.join("\n", lines)).contains(expected);
    figures.add(
        """
        %s: %s
          longest hold %d ms (0 if under 5), longest pause for garbage collection %d ms
          %d client calls: median %.1f ms, 99th percentile %.1f ms, longest %.0f ms
        """
            .formatted(
                check,
                lines.get(lines.size() - 1),
                longest(HOLD, log),
                longest(GC_PAUSE, log),
                calls.size(),
                calls.get(calls.size() / 2),
                calls.get(calls.size() * 99 / 100),
                calls.get(calls.size() - 1)));
  }

  private static int longest(Pattern millis, String log) {
    return millis
        .matcher(log)
        .results()
        .mapToInt(m -> Integer.parseInt(m.group(1)))
        .max()
        .orElse(0);
  }

  /** Makes one check, and prints its answer, its time and the most heap that it used. */
  static final class Check {
    public static void main(String[] words) throws Exception {
      Configuration conf = new HdfsConfiguration();
      int port = Integer.parseInt(words[3]);
      long start = System.nanoTime();
      String answer =
          switch (words[0]) {
            case "idle" -> {
              Thread.sleep(5_000);
              yield "waited";
            }
            case "getBlocks" -> {
              var node = new DatanodeID("127.0.0.1", "localhost", words[2], port, port, port, port);
              yield BalancerList.clears(conf, words[1], node) ? "cleared" : "refused";
            }
            default -> askRoll(conf, words[1], words[2], !words[0].equals("roll"));
          };
      long heap =
          ManagementFactory.getMemoryPoolMXBeans().stream()
              .filter(pool -> pool.getType() == MemoryType.HEAP)
              .mapToLong(pool -> pool.getPeakUsage().getUsed())
              .sum();
      System.out.printf("%s, %d ms in all, %d MiB%n", answer, millisSince(start), heap >> 20);
    }

    private static String askRoll(
        Configuration conf, String nameNode, String uuid, boolean othersAreDown)
        throws IOException {
      List<RollMember> batch = List.of(dataNode(uuid));
      Set<RollMember> down = new HashSet<>();
      if (othersAreDown) {
        for (var node : new NameNodeRpc(conf, nameNode).fileSystem().getDataNodeStats()) {
          down.add(dataNode(node.getDatanodeUuid()));
        }
      }
      try (HadoopClusterAdmin admin = new HadoopClusterAdmin(conf, List.of(), new Limits())) {
        long begin = System.nanoTime();
        String answer =
            admin.obstacles(batch, down, Optional.empty()).getOrDefault(batch.get(0), "cleared");
        // A roll asks again while it waits, and after a slow answer.
        if (answer.equals("cleared") && millisSince(begin) < 6_000) {
          return answer;
        }
        long start = System.nanoTime();
        admin.obstacles(batch, down, Optional.empty());
        return answer + ", " + millisSince(start) + " ms for the next poll";
      }
    }

    private static RollMember dataNode(String uuid) {
      return new RollMember(Role.DATA_NODE, "", "localhost", "localhost", uuid, "", "");
    }

    private static long millisSince(long start) {
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
    }
  }
}
