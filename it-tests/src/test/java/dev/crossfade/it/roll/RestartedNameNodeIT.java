package dev.crossfade.it.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A NameNode that is back before Hadoop's client has closed its idle connection. */
@NoCluster
@Tag("extended")
class RestartedNameNodeIT {
  @Test
  void theRollsFirstCallSucceedsWhereAnotherClientsFails(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Daemon nameNode = sandbox.add(Role.NAME_NODE, Hadoops.OLD);
      nameNode.start();
      Configuration conf = WordCountRun.confOf(sandbox);
      conf.setInt("ipc.client.connection.maxidletime", 600_000);
      try (HadoopClusterAdmin admin = new HadoopClusterAdmin(conf, List.of(), new Limits());
          FileSystem other = FileSystem.newInstance(conf)) {
        other.getStatus();
        admin.isUpgrading();

        nameNode.restart();

        assertThat(admin.isUpgrading()).isFalse();
        assertThatIOException().isThrownBy(other::getStatus);
      }
    }
  }
}
