package dev.crossfade.it.roll;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Federation;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.sandbox.Sandbox;
import java.io.OutputStream;
import java.nio.file.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.RollingUpgradeAction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A roll of two nameservices that share their DataNodes. */
@Tag("extended")
class FederatedRollIT {
  @Test
  void bothGoUpAndDownWithTheirLastReplicas(@TempDir Path directory) throws Exception {
    try (Operator operator = new Operator(directory)) {
      Sandbox sandbox = operator.sandbox;
      Federation federation = new Federation(sandbox, "a", "b");
      federation.assign(sandbox.add(Role.NAME_NODE, Hadoops.OLD), "b");
      sandbox
          .set(Federation.OWN_NAMESERVICE, "a")
          .set(Federation.RPC_ADDRESS, federation.rpcAddressOf("a"));
      operator.start(false, 2);
      DistributedFileSystem second = federation.newClient("b");
      try (OutputStream out = second.create(path("/single"), (short) 1)) {
        out.write(1);
      }
      String holder =
          second.getFileBlockLocations(path("/single"), 0, 1)[0].getNames()[0].replace(
              "127.0.0.1", "localhost");
      assertThat(operator.roll("safe-to-stop", holder).out()).contains("no other live replica");

      operator.roll("run").succeed();

      assertThat(sandbox.all(Role.NAME_NODE))
          .hasSize(2)
          .allMatch(node -> node.distribution().equals(Hadoops.NEW));
      assertThat(second.rollingUpgrade(RollingUpgradeAction.QUERY).createdRollbackImages())
          .isTrue();
      assertThat(second.getFileStatus(path("/single")).getReplication()).isEqualTo((short) 1);

      operator.roll("downgrade").succeed();

      operator.roll("healthy", "localhost", "--on", "2.7").succeed();
      operator.roll("finalize", "--yes").succeed();
      assertThat(second.rollingUpgrade(RollingUpgradeAction.QUERY)).isNull();
      assertThat(second.open(path("/single"))).hasBinaryContent(new byte[] {1});
    }
  }
}
