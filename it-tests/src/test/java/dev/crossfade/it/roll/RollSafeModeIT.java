package dev.crossfade.it.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How the roll tells three safe modes apart, on a NameNode alone: its own, an operator's, a
 * start's.
 */
@NoCluster
@Tag("extended")
class RollSafeModeIT {
  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void itEndsOnlyItsOwn(boolean onHadoop3, @TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Daemon daemon = sandbox.add(Role.NAME_NODE, onHadoop3 ? Hadoops.NEW : Hadoops.OLD);
      daemon.javaOptions("-Dhadoop.log.dir=/first", "-Dhadoop.log.dir=/var/log/hdfs").start();
      Configuration conf = WordCountRun.confOf(sandbox);
      try (HadoopClusterAdmin admin = new HadoopClusterAdmin(conf, List.of(), new Limits());
          DistributedFileSystem hdfs = (DistributedFileSystem) FileSystem.newInstance(conf)) {
        RollMember nameNode = admin.masters().iterator().next();
        List<String> changes = new ArrayList<>();
        assertThat(admin.logDirectories(List.of(nameNode))).containsValue("/var/log/hdfs");
        await().until(() -> admin.startupProgress(nameNode).isEmpty());
        assertThat(admin.inManualSafeMode(nameNode)).isEmpty();

        hdfs.setSafeMode(SafeModeAction.SAFEMODE_ENTER);
        assertThat(admin.inManualSafeMode(nameNode)).contains(nameNode);
        assertThatThrownBy(() -> admin.prepare((subject, value) -> changes.add(subject)))
            .hasMessageContaining("a safe mode that is not the roll's");
        assertThat(hdfs.isInSafeMode()).isTrue();
        assertThat(changes).isEmpty();

        hdfs.setSafeMode(SafeModeAction.SAFEMODE_LEAVE);
        hdfs.allowSnapshot(Hadoops.path("/"));
        admin.checkpoint(nameNode, (subject, value) -> changes.add(subject));
        assertThat(hdfs.isInSafeMode()).isTrue();
        admin.revert(changes.get(0), "off");
        assertThat(hdfs.isInSafeMode()).isFalse();

        daemon.stop();
        daemon.set("dfs.namenode.safemode.min.datanodes", "1").launch();
        await()
            .ignoreExceptions()
            .until(() -> admin.startupProgress(nameNode).endsWith("blocks reported"));
        await().ignoreExceptions().until(() -> admin.inManualSafeMode(nameNode).isEmpty());
        admin.revert(changes.get(0), "off");
        assertThat(hdfs.isInSafeMode()).isTrue();
      }
    }
  }
}
