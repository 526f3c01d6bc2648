package dev.crossfade.it.groups;

import dev.crossfade.it.groups.Permissions.Target;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Turns;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times the NameNode's handler of {@code checkAccess}, on stock jars and with the agent: it looks
 * up the caller's groups, takes the read lock, resolves the path and checks each part of it.
 */
class GroupCheckBenchmark {
  /** Each JVM compiles a little differently, so one pair would not tell a few percent. */
  private static final int PAIRS = 3;

  private static final int WARM_UP_ROUNDS = 10;
  private static final int ROUNDS = 15;
  private static final long NANOS_PER_TURN = 30_000_000;
  private static final String FULL_JIT = "-XX:TieredStopAtLevel=4";

  private record Case(int groups, Target target, Turns turns) {
    Case(int groups, Target target) {
      this(groups, target, new Turns("microseconds for " + target + ", in " + groups + " groups"));
    }

    double time(Permissions nameNode) throws IOException {
      double estimate = nameNode.nanosPerCheck(groups, target, 200);
      return nameNode.nanosPerCheck(groups, target, (int) (NANOS_PER_TURN / estimate) + 1) / 1000;
    }
  }

  @Test
  void run(@TempDir Path directory) throws Exception {
    List<Case> cases = new ArrayList<>();
    for (int groups : List.of(3, 1_000)) {
      Stream.of(Target.values()).forEach(target -> cases.add(new Case(groups, target)));
    }
    for (int pair = 0; pair < PAIRS; pair++) {
      try (Sandbox sandbox = Sandbox.in(directory.resolve("pair-" + pair))) {
        sandbox.start();
        Map<String, Permissions> nameNodes = new LinkedHashMap<>();
        nameNodes.put("stock", Permissions.start(sandbox, FULL_JIT));
        nameNodes.put("agent", Permissions.start(sandbox, FULL_JIT, Hadoops.AGENT));
        // The compiler sees every case before any is timed.
        for (Case current : cases) {
          current.turns().take(nameNodes, WARM_UP_ROUNDS, 0, current::time);
        }
        for (Case current : cases) {
          current.turns().take(nameNodes, 1, ROUNDS, current::time);
        }
      }
    }
    Figures figures = new Figures("group-check");
    for (Case done : cases) {
      figures.add(done.turns());
    }
  }
}
