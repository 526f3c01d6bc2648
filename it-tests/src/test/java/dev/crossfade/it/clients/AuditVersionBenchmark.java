package dev.crossfade.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Role;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times the cheapest audited call over loopback, on a stock NameNode and on one with the agent. A
 * second stock one shows how much two JVMs differ anyway.
 */
class AuditVersionBenchmark {
  private static final String FULL_JIT = "-XX:TieredStopAtLevel=4";
  private static final int WARM_UP_ROUNDS = 40;
  private static final int ROUNDS = 60;
  private static final int CALLS = 500;

  @Test
  void run(@TempDir Path folder) throws Exception {
    try (Sandbox stock = Sandbox.in(folder.resolve("stock"));
        Sandbox twin = Sandbox.in(folder.resolve("twin"));
        Sandbox patched = Sandbox.in(folder.resolve("patched"))) {
      List<String> nameNodes =
          List.of(
              start(stock, FULL_JIT),
              start(twin, FULL_JIT),
              start(patched, FULL_JIT, Hadoops.AGENT));
      Caller caller = Caller.start(stock, Hadoops.NEW, Hadoops.AGENT);
      String report =
          "500 calls a connection: "
              + measure(caller, nameNodes, CALLS, CALLS)
              + "1 call a connection:    "
              + measure(caller, nameNodes, 5, 1);
      assertThat(patched.first(Role.NAME_NODE).log().endsWith("\tversion=3.3.6\n")).isTrue();
      Files.writeString(Path.of("target/audit-version-benchmark.txt"), report);
      System.out.print(report);
    }
  }

  private static String start(Sandbox sandbox, String... javaOptions) throws IOException {
    Daemon nameNode = sandbox.add(Role.NAME_NODE, Hadoops.NEW).javaOptions(javaOptions);
    sandbox.start();
    return nameNode.setting("fs.defaultFS");
  }

  /** They take turns, so that a busy moment of the machine meets all three. */
  private static String measure(Caller caller, List<String> nameNodes, int calls, int perConnection)
      throws Exception {
    double[][] nanos = new double[nameNodes.size()][ROUNDS];
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (int turn = 0; turn < nanos.length; turn++) {
        int next = Math.floorMod(round + turn, nanos.length);
        nanos[next][Math.max(0, round)] =
            caller.nanosPerCall(nameNodes.get(next), calls, perConnection);
      }
    }
    return String.format(
        Locale.ROOT,
        "stock %.1f us, second stock %.3fx, agent %.3fx%n",
        median(round -> nanos[0][round]) / 1000,
        median(round -> nanos[1][round] / nanos[0][round]),
        median(round -> nanos[2][round] / nanos[0][round]));
  }

  private static double median(IntToDoubleFunction ofRound) {
    return IntStream.range(0, ROUNDS).mapToDouble(ofRound).sorted().toArray()[ROUNDS / 2];
  }
}
