package dev.crossfade.it.sandbox;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Machine;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.SandboxException;
import dev.crossfade.sandbox.Wait;
import dev.crossfade.sandbox.jobs.PairedWordCount;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Any daemon of a sandbox can change its version. */
@Tag("extended")
class SandboxIT {
  @Test
  void daemonsGoUpAndDownAsFarAsStockHadoopLetsThem(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      sandbox.addMasters(Hadoops.OLD);
      sandbox.start();
      FileSystem hdfs = FileSystem.get(WordCountRun.confOf(sandbox));
      try (OutputStream out = hdfs.create(path("/kept"))) {
        out.write(new byte[] {1, 2, 3});
      }

      for (Role role : List.of(Role.NAME_NODE, Role.DATA_NODE, Role.RESOURCE_MANAGER)) {
        sandbox.first(role).upgradeTo(Hadoops.NEW);
        assertThat(sandbox.first(role).log()).contains("version = 3.3.6");
      }
      sandbox.awaitWritable();
      Wait.until("the client to reconnect", () -> hdfs.exists(path("/kept")));
      try (InputStream in = hdfs.open(path("/kept"))) {
        assertThat(in.readAllBytes()).containsExactly(1, 2, 3);
      }

      sandbox.first(Role.RESOURCE_MANAGER).downgradeTo(Hadoops.OLD);
      assertThat(sandbox.first(Role.RESOURCE_MANAGER).log()).contains("version = 2.7.3");
      // Hadoop 3 has converted its disks.
      assertThatThrownBy(() -> sandbox.first(Role.DATA_NODE).downgradeTo(Hadoops.OLD))
          .isInstanceOf(SandboxException.class)
          .hasMessageContaining("datanode-1 (2.7.3) did not start")
          .hasMessageContaining("-57");
    }
    assertThat(Machine.processesIn(directory)).isEmpty();
  }

  @Test
  void aRehearsalsJobThatHangsIsKilledAndHasFailed(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      // No node will run it.
      sandbox.addMasters(Hadoops.OLD);
      sandbox.start();
      WordCountRun job =
          WordCountRun.submitHeld(sandbox, PairedWordCount.class, Hadoops.OLD)
              .waitingAtMost(Duration.ofSeconds(1));

      assertThat(job.finish("job", Optional.empty()).fault())
          .isEqualTo("it hung, and was killed after 1 s of waiting for its end");
      assertThat(
              sandbox.first(Role.RESOURCE_MANAGER).get("/ws/v1/cluster/apps/" + job.application()))
          .contains("\"state\":\"KILLED\"");
    }
  }
}
