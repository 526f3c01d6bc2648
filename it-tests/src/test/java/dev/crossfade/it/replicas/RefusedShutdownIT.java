package dev.crossfade.it.replicas;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.rpc.DataNodeRpc;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real DataNode that does not take the caller for its superuser. */
@NoCluster
@Tag("extended")
class RefusedShutdownIT {
  @Test
  void theCallerLearnsWhy(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory)) {
      Daemon node = sandbox.add(Role.DATA_NODE, Hadoops.NEW);
      node.launch();
      await().until(() -> node.log().contains("IPC Server listener"));
      int port = NetUtils.createSocketAddr(node.setting("dfs.datanode.ipc.address")).getPort();
      DataNodeRpc rpc =
          new DataNodeRpc(
              WordCountRun.confOf(sandbox),
              new DatanodeID("127.0.0.1", "localhost", "", port, port, port, port));
      PrivilegedExceptionAction<Void> shutDown =
          () -> {
            rpc.shutDownForUpgrade();
            return null;
          };

      assertThatThrownBy(() -> UserGroupInformation.createRemoteUser("guest").doAs(shutDown))
          .hasMessageStartingWith("it refuses shutdownDatanode from guest")
          .hasMessageContaining("dfs.permissions.superusergroup");
    }
  }
}
