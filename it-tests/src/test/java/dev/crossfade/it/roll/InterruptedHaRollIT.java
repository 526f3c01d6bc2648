package dev.crossfade.it.roll;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A roll of pairs that loses its active NameNode and its own process, and turns back half way. */
@Tag("extended")
class InterruptedHaRollIT {
  @Test
  void itRidesThroughBothAndDowngradesFromThere(@TempDir Path directory) throws Exception {
    try (Operator operator = new Operator(directory)) {
      operator.start(true, 4);
      Sandbox sandbox = operator.sandbox;
      DistributedFileSystem hdfs =
          (DistributedFileSystem) FileSystem.newInstance(WordCountRun.confOf(sandbox));
      hdfs.mkdirs(path("/past"));
      hdfs.allowSnapshot(path("/past"));
      Daemon active = sandbox.active(Role.NAME_NODE);
      Daemon dead = sandbox.all(Role.DATA_NODE).get(3);
      dead.kill();
      assertThat(operator.roll("safe-to-stop", "localhost", "--role", "journalnode").out())
          .contains("no, only 0 of 3 JournalNodes");
      assertThat(operator.roll("safe-to-stop", active.setting("dfs.namenode.rpc-address")).out())
          .contains("no, it is the active NameNode");
      Daemon unheard = sandbox.all(Role.NODE_MANAGER).get(3);
      unheard.kill();
      String web = unheard.setting("yarn.nodemanager.webapp.address");
      assertThat(operator.roll("safe-to-stop", web).out()).contains("no, its port refuses");
      assertThat(operator.roll("plan").fail()).contains("neither up nor proven down", web);
      operator.edit("ignore: \\[", "ignore: [unreachable, ");
      assertThat(operator.roll("plan").succeed())
          .contains(
              "Dead, and left as they are: datanode",
              "Unreachable, and left as they are: nodemanager " + web);

      Process roll = operator.begin("run");
      operator.awaitCommand(roll, "start namenode");
      active.kill();
      operator.awaitCommand(roll, "start resourcemanager");
      roll.destroyForcibly().waitFor();

      assertThat(sandbox.all(Role.NAME_NODE))
          .allMatch(node -> node.isRunning() && node.distribution().equals(Hadoops.NEW));
      hdfs.createSnapshot(path("/past"), "meanwhile");
      assertThat(operator.file("roll.out")).content().contains("has passed the image check");
      assertThat(operator.roll("healthy", "localhost", "--role", "namenode").succeed())
          .contains(": yes");

      operator.edit("commands:\n", "commands:\n  check-image: echo \\$from_home \\$home; false\n");
      assertThat(operator.roll("downgrade").out())
          .contains("Paused, as the image check", Hadoops.NEW.home() + " " + Hadoops.OLD.home());
      assertThat(sandbox.all(Role.NAME_NODE))
          .allMatch(node -> node.distribution().equals(Hadoops.NEW));
      operator.edit("  check-image: .*\n", "");
      assertThat(operator.roll("resume").succeed())
          .containsPattern("(?s)(has passed the image check.*){2}");
      assertThat(operator.roll("healthy", "localhost", "--on", "2.7").out().lines())
          .filteredOn(line -> !line.startsWith("nodemanager " + web))
          .hasSize(15)
          .allMatch(line -> line.endsWith(": yes"));
      assertThat(hdfs.exists(path("/past/.snapshot/meanwhile"))).isTrue();
      assertThat(operator.count("stop datanode")).isZero();
      assertThat(dead.isRunning()).isFalse();
    }
  }
}
