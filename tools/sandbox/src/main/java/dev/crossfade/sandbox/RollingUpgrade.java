package dev.crossfade.sandbox;

import dev.crossfade.cluster.topology.Role;
import java.io.IOException;

/** Opens and closes HDFS's rolling upgrade. */
final class RollingUpgrade {
  private RollingUpgrade() {}

  static void prepare(Daemon nameNode) throws IOException {
    if (!Masters.isPaired(nameNode)) {
      // With no standby to write the rollback image, the NameNode demands safe mode.
      dfsadmin(nameNode, "-safemode", "enter");
      dfsadmin(nameNode, "-rollingUpgrade", "prepare");
      return;
    }
    Daemon active = nameNode.sandbox().active(Role.NAME_NODE);
    if (!isOpenOn(active)) {
      nameNode.sandbox().awaitWritable();
      dfsadmin(active, "-rollingUpgrade", "prepare");
      Wait.until(
          "the standby's rollback image",
          () ->
              active.web().asNameNode().rollingUpgrade().path("createdRollbackImages").asBoolean());
    }
  }

  static void finish(Sandbox sandbox) throws IOException {
    sandbox.awaitWritable();
    dfsadmin(sandbox.active(Role.NAME_NODE), "-rollingUpgrade", "finalize");
    for (Daemon nameNode : Masters.running(sandbox, Role.NAME_NODE)) {
      Wait.until(nameNode + " to finalize", () -> !isOpenOn(nameNode));
    }
    sandbox.all(Role.NAME_NODE).forEach(Daemon::arguments);
  }

  private static boolean isOpenOn(Daemon nameNode) throws IOException {
    return !nameNode.web().asNameNode().rollingUpgrade().isNull();
  }

  private static void dfsadmin(Daemon nameNode, String... command) throws IOException {
    nameNode.hdfsTool("DFSAdmin", command).succeed();
  }
}
