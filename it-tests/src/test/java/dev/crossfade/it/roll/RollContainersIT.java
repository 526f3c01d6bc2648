package dev.crossfade.it.roll;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Operator;
import dev.crossfade.sandbox.Daemon;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code roll restart} on an idle cluster, where only the roll's own containers test the nodes. */
@Tag("extended")
class RollContainersIT {
  private static final String WEB = "yarn.nodemanager.webapp.address";

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aGoodNodePassesAndOneThatFailsContainersDoesNot(boolean secure, @TempDir Path directory)
      throws Exception {
    try (Operator operator = new Operator(directory)) {
      if (secure) {
        operator.startSecured(2);
        operator.edit("\\A", "probe-user: alice\n");
      } else {
        operator.start(false, 2);
      }
      Daemon second =
          operator.sandbox.all(Role.NODE_MANAGER).stream()
              .max(Comparator.comparing(node -> node.setting(WEB)))
              .orElseThrow();
      Path script = Files.writeString(operator.file("broken.sh"), "exit 7");
      second.set("yarn.nodemanager.admin-env", "BASH_ENV=" + script);

      Cli run = operator.roll("restart", "--role", "nodemanager");

      assertThat(run.out())
          .as(run.err())
          .contains(
              "1 of 2 restarts are done",
              second.setting(WEB) + " (the roll's container has failed on it: 'exitCode: 7")
          .doesNotContain("Warning");
    }
  }
}
