package dev.crossfade.it.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A Kerberized cluster whose DataNodes root starts through jsvc, on privileged ports. */
@Tag("extended")
class SecureDataNodeRollIT {
  @Test
  void itGoesUpAndDownAfterDoctorsTrialStarts(@TempDir Path directory) throws Exception {
    assumeTrue(System.getProperty("user.name").equals("root"), "needs root");
    assumeTrue(Files.isExecutable(Path.of("/usr/bin/jsvc")), "needs jsvc");
    try (Operator operator = new Operator(directory)) {
      operator.startSecured(2);
      operator.edit("\\A", "probe-user: alice\n");
      operator.edit("daemon-start, ", "");
      restartWithJsvc(operator.sandbox);

      Cli upgrade = operator.roll("run");

      assertThat(upgrade.succeed()).contains("upgrade: finished");
      assertThat(upgrade.err()).contains("doctor: not checked: ");
      operator.assertAllRunOn(Hadoops.NEW);
      assertStartedByJsvc(operator.sandbox);

      operator.roll("downgrade").succeed();

      operator.assertAllRunOn(Hadoops.OLD);
      assertStartedByJsvc(operator.sandbox);
    }
  }

  /** Hadoop 2.7 takes either privileged ports or SASL. */
  private static void restartWithJsvc(Sandbox sandbox) throws IOException {
    sandbox.unset("dfs.data.transfer.protection").unset("ignore.secure.ports.for.testing");
    Path script = Hadoops.script("jsvc-datanode.sh", sandbox.directory());
    int port = 1004;
    for (Daemon node : sandbox.all(Role.DATA_NODE)) {
      node.set("dfs.datanode.address", "localhost:" + port++)
          .set("dfs.datanode.http.address", "localhost:" + port++)
          .startWith(script.toString(), Hadoops.AGENT)
          .restart();
    }
  }

  private static void assertStartedByJsvc(Sandbox sandbox) throws IOException {
    for (Daemon node : sandbox.all(Role.DATA_NODE)) {
      assertThat(node.log()).contains("Opened streaming server at localhost/127.0.0.1:100");
    }
  }
}
