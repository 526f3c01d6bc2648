package dev.crossfade.it.groups;

import dev.crossfade.it.groups.Permissions.Target;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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

  private record Case(int groups, Target target, List<Double> stock, List<Double> patched) {
    Case(int groups, Target target) {
      this(groups, target, new ArrayList<>(), new ArrayList<>());
    }
  }

  @Test
  void run(@TempDir Path folder) throws Exception {
    List<Case> cases = new ArrayList<>();
    for (int groups : List.of(3, 1_000)) {
      Stream.of(Target.values()).forEach(target -> cases.add(new Case(groups, target)));
    }
    for (int pair = 0; pair < PAIRS; pair++) {
      try (Sandbox sandbox = Sandbox.in(folder.resolve("pair-" + pair))) {
        sandbox.start();
        measure(
            cases,
            Permissions.start(sandbox, FULL_JIT),
            Permissions.start(sandbox, FULL_JIT, Hadoops.AGENT));
      }
    }
    StringBuilder report = new StringBuilder();
    for (Case done : cases) {
      double stock = median(done.stock());
      double patched = median(done.patched());
      report.append(
          String.format(
              Locale.ROOT,
              "%5d groups, %-10s stock %6.0f ns, agent %6.0f ns, %5.2fx%n",
              done.groups(),
              done.target(),
              stock,
              patched,
              stock / patched));
    }
    Files.writeString(Path.of("target/group-check-benchmark.txt"), report);
    System.out.print(report);
  }

  /** The two take turns, so that a busy moment of the machine meets both. */
  private static void measure(List<Case> cases, Permissions stock, Permissions patched)
      throws IOException {
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      for (Case current : cases) {
        double before = turn(stock, current);
        double after = turn(patched, current);
        if (round >= 0) {
          current.stock().add(before);
          current.patched().add(after);
        }
      }
    }
  }

  private static double turn(Permissions nameNode, Case current) throws IOException {
    double estimate = nameNode.nanosPerCheck(current.groups(), current.target(), 200);
    return nameNode.nanosPerCheck(
        current.groups(), current.target(), (int) (NANOS_PER_TURN / estimate) + 1);
  }

  private static double median(List<Double> values) {
    return values.stream().sorted().toList().get(values.size() / 2);
  }
}
