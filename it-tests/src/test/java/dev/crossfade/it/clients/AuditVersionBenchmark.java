package dev.crossfade.it.clients;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Turns;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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

  @Test
  void run(@TempDir Path directory) throws Exception {
    try (Sandbox stock = Sandbox.in(directory.resolve("stock"));
        Sandbox twin = Sandbox.in(directory.resolve("twin"));
        Sandbox patched = Sandbox.in(directory.resolve("patched"))) {
      Map<String, String> nameNodes = new LinkedHashMap<>();
      nameNodes.put("stock", start(stock, FULL_JIT));
      nameNodes.put("second stock", start(twin, FULL_JIT));
      nameNodes.put("agent", start(patched, FULL_JIT, Hadoops.AGENT));
      Caller caller = Caller.start(stock, Hadoops.NEW, Hadoops.AGENT);
      Figures figures = new Figures("audit-version");
      for (int perConnection : List.of(500, 1)) {
        int calls = Math.max(perConnection, 5);
        figures.add(
            new Turns("microseconds a call, at " + perConnection + " a connection")
                .take(
                    nameNodes,
                    WARM_UP_ROUNDS,
                    ROUNDS,
                    nameNode -> caller.nanosPerCall(nameNode, calls, perConnection) / 1000));
      }
      assertThat(patched.first(Role.NAME_NODE).log().endsWith("\tversion=3.3.6\n")).isTrue();
    }
  }

  private static String start(Sandbox sandbox, String... javaOptions) throws IOException {
    Daemon nameNode = sandbox.add(Role.NAME_NODE, Hadoops.NEW).javaOptions(javaOptions);
    sandbox.start();
    return nameNode.setting("fs.defaultFS");
  }
}
