package dev.crossfade.it.sandbox;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Machine;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A sandbox's NameNodes fail over, and take HDFS's rolling upgrade, on stock jars. */
@Tag("extended")
class HaSandboxIT {
  @Test
  void nameNodesRollUpWhileOneClientKeepsWriting(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      sandbox.addHaMasters(Hadoops.OLD);
      sandbox.add(Role.NODE_MANAGER, Hadoops.OLD).javaOptions(Hadoops.AGENT);
      sandbox.start();
      sandbox.awaitWritable();
      assertThat(Machine.listeningAddresses(Machine.processesIn(directory)))
          .isNotEmpty()
          .allMatch(address -> address.contains("0100007F"));
      Daemon first = sandbox.first(Role.NAME_NODE);
      Daemon second = sandbox.standby(Role.NAME_NODE);
      assertThat(sandbox.active(Role.NAME_NODE)).isSameAs(first).isNotSameAs(second);
      FileSystem hdfs = FileSystem.newInstance(WordCountRun.confOf(sandbox));
      write(hdfs, "/before");

      second.upgradeTo(Hadoops.NEW);
      first.upgradeTo(Hadoops.NEW);
      assertThat(sandbox.active(Role.NAME_NODE)).isSameAs(second);
      sandbox.first(Role.JOURNAL_NODE).upgradeTo(Hadoops.NEW);
      sandbox.first(Role.FAILOVER_CONTROLLER).upgradeTo(Hadoops.NEW);
      sandbox.awaitWritable();
      write(hdfs, "/during");

      sandbox.finalizeUpgrade();
      second.kill();
      assertThat(sandbox.active(Role.NAME_NODE)).isSameAs(first);
      second.start();
      assertThat(second.log()).contains("version = 3.3.6", "args = []");
      sandbox.awaitWritable();
      for (String file : List.of("/before", "/during")) {
        try (InputStream in = hdfs.open(path(file))) {
          assertThat(in).hasContent(file);
        }
      }

      Daemon standby = sandbox.standby(Role.RESOURCE_MANAGER);
      assertThat(sandbox.failOver(Role.RESOURCE_MANAGER)).isSameAs(standby);
      try (Yarn yarn = new Yarn(sandbox)) {
        await().until(yarn::nodes, List.of(sandbox.first(Role.NODE_MANAGER).nodeId())::equals);
      }
    }
    assertThat(Machine.processesIn(directory)).isEmpty();
  }

  private static void write(FileSystem hdfs, String file) throws IOException {
    try (OutputStream out = hdfs.create(path(file))) {
      out.write(file.getBytes(UTF_8));
    }
  }
}
