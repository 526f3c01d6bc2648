package dev.crossfade.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.NameNodeBeans;
import java.io.IOException;
import java.util.List;

/** Tells, from Hadoop's own web servers, whether a daemon serves. */
final class Readiness {
  private Readiness() {}

  static boolean isReady(Daemon daemon) throws IOException {
    switch (daemon.role()) {
      case ZOOKEEPER:
        return ZooKeeper.serves(daemon);
      case JOURNAL_NODE:
      case NAME_NODE:
        return !daemon.web().beans("Hadoop:name=RpcActivityForPort*,*").isEmpty();
      case FAILOVER_CONTROLLER:
        return daemon.log().contains("Successfully transitioned");
      case DATA_NODE:
        return daemon.web().jvm("StartTime").isNumber() && isKnownToNameNodes(daemon);
      case RESOURCE_MANAGER:
        // Its web server answers before it has recovered its state.
        return Masters.isPaired(daemon)
            ? daemon.web().asResourceManager().info().path("state").asText().equals("STARTED")
            : isActive(daemon);
      case NODE_MANAGER:
        // The ResourceManager still lists a node that has just restarted, so ask the node's log.
        return daemon.log().contains("Registered with ResourceManager")
            && isKnownToResourceManager(daemon);
      case ROUTER:
      case HISTORY_SERVER:
        return !daemon.web().version(daemon.role()).isEmpty();
      default:
        throw new AssertionError(daemon.role());
    }
  }

  private static boolean isKnownToNameNodes(Daemon dataNode) throws IOException {
    // It may have another host name than its address has.
    String port = dataNode.setting(SiteSettings.DATA_NODE_ADDRESS).replaceFirst(".*:", ":");
    List<Daemon> nameNodes = Masters.nameNodesOf(dataNode);
    for (Daemon nameNode : nameNodes) {
      if (nameNode.web().asNameNode().liveNodes().properties().stream()
          .noneMatch(
              node ->
                  node.getKey().endsWith(port)
                      && node.getValue()
                          .path("version")
                          .asText()
                          .startsWith(dataNode.distribution().version()))) {
        return false;
      }
    }
    return !nameNodes.isEmpty();
  }

  /** One that waits for its state directory is unhealthy, and has started all the same. */
  private static boolean isKnownToResourceManager(Daemon nodeManager) throws IOException {
    Daemon manager = Masters.activeNow(nodeManager.sandbox(), Role.RESOURCE_MANAGER);
    for (JsonNode node : manager.web().asResourceManager().nodeManagers()) {
      if (node.path("NodeId").asText().equals(nodeManager.nodeId())
          && node.path("State").asText().matches("RUNNING|UNHEALTHY")) {
        return true;
      }
    }
    return false;
  }

  /** A NameNode without blocks leaves safe mode before any DataNode is back. */
  static boolean isWritable(Sandbox sandbox) throws IOException {
    NameNodeBeans nameNode = Masters.activeNow(sandbox, Role.NAME_NODE).web().asNameNode();
    return nameNode.safeMode().isEmpty()
        && (Masters.running(sandbox, Role.DATA_NODE).isEmpty()
            || nameNode.liveNodes().findValues("remaining").stream()
                .anyMatch(bytes -> bytes.asLong() > 0));
  }

  static boolean isActive(Daemon master) throws IOException {
    return master.role() == Role.NAME_NODE
        ? master.web().asNameNode().isActive()
        : master.web().asResourceManager().info().path("haState").asText().equals("ACTIVE");
  }
}
