package dev.crossfade.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.topology.Role;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.util.List;
import java.util.regex.Pattern;

/** Tells, from Hadoop's own web endpoints, whether a daemon serves. */
final class Readiness {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final String CLUSTER_INFO = "/ws/v1/cluster/info";
  private static final String NAME_NODE_INFO = "/jmx?qry=Hadoop:service=NameNode,name=NameNodeInfo";

  /** Not the REST API, which a 2.7 node breaks on a stock Hadoop 3 ResourceManager. */
  private static final String NODES = "/jmx?qry=Hadoop:service=ResourceManager,name=RMNMInfo";

  private Readiness() {}

  static boolean isReady(Daemon daemon) throws IOException {
    switch (daemon.role()) {
      case ZOOKEEPER:
        return ZooKeeper.serves(daemon);
      case JOURNAL_NODE:
      case NAME_NODE:
        return daemon.jmx("Hadoop:name=RpcActivity*,*").contains("RpcActivityForPort");
      case FAILOVER_CONTROLLER:
        return daemon.log().contains("Successfully transitioned");
      case DATA_NODE:
        return !daemon.jmx("java.lang:type=Runtime").isEmpty() && isKnownToNameNodes(daemon);
      case RESOURCE_MANAGER:
        // Its web server answers before it has recovered its state.
        return Masters.isPaired(daemon)
            ? daemon.get(CLUSTER_INFO).contains("\"STARTED\"")
            : isActive(daemon);
      case NODE_MANAGER:
        // The ResourceManager still lists a node that has just restarted, so ask the node's log.
        // One that waits for its state directory is unhealthy, and has started all the same.
        return daemon.log().contains("Registered with ResourceManager")
            && find(
                "(RUNNING|UNHEALTHY)\\W+NodeId\\W+" + daemon.nodeId() + "\\W",
                Masters.activeNow(daemon.sandbox(), Role.RESOURCE_MANAGER).get(NODES));
      case HISTORY_SERVER:
        return daemon.get("/ws/v1/history/info").contains("startedOn");
      default:
        throw new AssertionError(daemon.role());
    }
  }

  private static boolean isKnownToNameNodes(Daemon dataNode) throws IOException {
    // The NameNode's list of live nodes is JSON inside a JSON string.
    String port = dataNode.setting(SiteSettings.DATA_NODE_ADDRESS).replace("localhost", "");
    String live = "\"LiveNodes\" : .*" + port + "[^}]*version\\W+" + versionOf(dataNode);
    List<Daemon> nameNodes = Masters.running(dataNode.sandbox(), Role.NAME_NODE);
    for (Daemon nameNode : nameNodes) {
      if (!find(live, nameNode.get(NAME_NODE_INFO))) {
        return false;
      }
    }
    return !nameNodes.isEmpty();
  }

  static boolean isActive(Daemon master) throws IOException {
    return master.role() == Role.NAME_NODE
        ? master
            .jmx("Hadoop:service=NameNode,name=NameNodeStatus")
            .contains("\"State\" : \"active\"")
        : master.get(CLUSTER_INFO).contains("\"haState\":\"ACTIVE\"");
  }

  static boolean isOutOfSafeMode(Daemon nameNode) throws IOException {
    return nameNode.get(NAME_NODE_INFO).contains("\"Safemode\" : \"\"");
  }

  static boolean isInRollingUpgrade(Daemon nameNode) throws IOException {
    return !nameNode.get(NAME_NODE_INFO).contains("\"RollingUpgradeStatus\" : null");
  }

  static boolean hasRollbackImage(Daemon nameNode) throws IOException {
    return nameNode.get(NAME_NODE_INFO).contains("\"createdRollbackImages\" : true");
  }

  private static String versionOf(Daemon daemon) {
    return Pattern.quote(daemon.distribution().version());
  }

  private static boolean find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).find();
  }

  static String get(String address, String path) throws IOException {
    URI uri = URI.create("http://" + address + path);
    URLConnection connection = uri.toURL().openConnection(Proxy.NO_PROXY);
    connection.setConnectTimeout(TIMEOUT_MILLIS);
    connection.setReadTimeout(TIMEOUT_MILLIS);
    connection.setRequestProperty("Accept", "application/json");
    try (BufferedReader in =
        new BufferedReader(new InputStreamReader(connection.getInputStream(), UTF_8))) {
      return in.lines().collect(joining("\n"));
    } catch (UncheckedIOException e) {
      throw new IOException(e);
    }
  }
}
