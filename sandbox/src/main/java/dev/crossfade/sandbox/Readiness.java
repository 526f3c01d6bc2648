package dev.crossfade.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.util.regex.Pattern;

/** Tells, from Hadoop's own web endpoints, whether a daemon serves. */
final class Readiness {
  private static final int TIMEOUT_MILLIS = 5_000;
  private static final String NAME_NODE_INFO = "/jmx?qry=Hadoop:service=NameNode,name=NameNodeInfo";

  /** Not the REST API, which a 2.7 node breaks on a stock Hadoop 3 ResourceManager. */
  private static final String NODES = "/jmx?qry=Hadoop:service=ResourceManager,name=RMNMInfo";

  private Readiness() {}

  static boolean isReady(Daemon daemon) throws IOException {
    switch (daemon.role()) {
      case NAME_NODE:
        return get(daemon, SiteSettings.NAME_NODE_WEB, "/jmx?qry=Hadoop:name=RpcActivity*,*")
            .contains("RpcActivityForPort");
      case DATA_NODE:
        // The NameNode's list of live nodes is JSON inside a JSON string.
        String port = daemon.setting(SiteSettings.DATA_NODE_ADDRESS).replace("localhost", "");
        String live = "\"LiveNodes\" : .*" + port + "[^}]*version\\W+" + versionOf(daemon);
        return !get(daemon, SiteSettings.DATA_NODE_WEB, "/jmx?qry=java.lang:type=Runtime").isEmpty()
            && find(live, get(daemon, SiteSettings.NAME_NODE_WEB, NAME_NODE_INFO));
      case RESOURCE_MANAGER:
        return get(daemon, SiteSettings.RESOURCE_MANAGER_WEB, "/ws/v1/cluster/info")
            .contains("\"STARTED\"");
      case NODE_MANAGER:
        // The ResourceManager still lists a node that has just restarted, so ask the node's log.
        return daemon.log().contains("Registered with ResourceManager")
            && find(
                "RUNNING\\W+NodeId\\W+" + daemon.nodeId() + "\\W",
                get(daemon, SiteSettings.RESOURCE_MANAGER_WEB, NODES));
      case HISTORY_SERVER:
        return get(daemon, SiteSettings.HISTORY_SERVER_WEB, "/ws/v1/history/info")
            .contains("startedOn");
    }
    throw new AssertionError(daemon.role());
  }

  static boolean isOutOfSafeMode(Daemon nameNode) throws IOException {
    return get(nameNode, SiteSettings.NAME_NODE_WEB, NAME_NODE_INFO)
        .contains("\"Safemode\" : \"\"");
  }

  private static String versionOf(Daemon daemon) {
    return Pattern.quote(daemon.distribution().version());
  }

  private static boolean find(String regex, String text) {
    return Pattern.compile(regex).matcher(text).find();
  }

  static String get(Daemon daemon, String addressKey, String path) throws IOException {
    URI uri = URI.create("http://" + daemon.setting(addressKey) + path);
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
