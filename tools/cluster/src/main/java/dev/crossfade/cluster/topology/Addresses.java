package dev.crossfade.cluster.topology;

import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Where the settings put the masters. */
public final class Addresses {
  private static final String WILDCARD = "0.0.0.0";
  private static final String ROUTER = "dfs.federation.router.";

  private final Configuration conf;

  public Addresses(Configuration conf) {
    this.conf = conf;
  }

  public String scheme(Role role) {
    String policy =
        role == Role.HISTORY_SERVER
            ? "mapreduce.jobhistory.http.policy"
            : role == Role.RESOURCE_MANAGER || role == Role.NODE_MANAGER
                ? "yarn.http.policy"
                : "dfs.http.policy";
    return conf.getTrimmed(policy, "").equalsIgnoreCase("HTTPS_ONLY") ? "https" : "http";
  }

  /** Every master. A JournalNode is listed for each NameNode that writes to it. */
  public List<Master> masters() {
    List<Master> masters = new ArrayList<>();
    nameNodes().forEach((service, ids) -> addNameService(service, ids, masters));
    resourceManagers().forEach(web -> masters.add(Master.atWeb(Role.RESOURCE_MANAGER, "", web)));
    historyServers().forEach(web -> masters.add(Master.atWeb(Role.HISTORY_SERVER, "", web)));
    return masters;
  }

  private void addNameService(String service, List<String> ids, List<Master> masters) {
    for (String id : ids) {
      String rpc = nameNodeRpc(service, id);
      masters.add(new Master(Role.NAME_NODE, service, rpc, rpc, nameNodeWeb(service, id)));
      if (ids.size() > 1) {
        String controller = failoverController(service, id);
        masters.add(new Master(Role.FAILOVER_CONTROLLER, service, controller, rpc, emptyList()));
      } else {
        secondaries(service)
            .forEach(web -> masters.add(Master.atWeb(Role.SECONDARY_NAME_NODE, service, web)));
      }
      for (String node :
          SharedEdits.parse(nameNodeSetting(SharedEdits.KEY, service, id))
              .map(edits -> edits.journalNodes)
              .orElse(emptyList())) {
        List<String> web = singletonList(journalNodeWeb(hostOf(node)));
        masters.add(new Master(Role.JOURNAL_NODE, service, node, node, web));
      }
    }
  }

  /** By nameservice, the ids of its NameNodes. Without federation or HA, those names are empty. */
  public Map<String, List<String>> nameNodes() {
    Map<String, List<String>> found = new LinkedHashMap<>();
    for (NameService service : NameService.allIn(conf)) {
      for (String id : service.nameNodeIds()) {
        if (!nameNodeRpc(service.name, id).isEmpty()) {
          found.computeIfAbsent(service.name, first -> new ArrayList<>()).add(id);
        }
      }
    }
    return found;
  }

  /** The host and port, or nothing if the settings name no such NameNode. */
  public String nameNodeRpc(String service, String id) {
    String given = nameNodeSetting("dfs.namenode.rpc-address", service, id);
    URI fileSystem = FileSystem.getDefaultUri(conf);
    if (given.isEmpty() && "hdfs".equals(fileSystem.getScheme())) {
      given = String.valueOf(fileSystem.getAuthority());
    }
    return given.isEmpty() ? "" : withPort(given, 8020);
  }

  /** A ZKFC listens where its NameNode serves the other daemons. */
  private String failoverController(String service, String id) {
    String port = nameNodeSetting("dfs.ha.zkfc.port", service, id);
    String rpc = conf.getTrimmed("dfs.namenode.servicerpc-address." + service + "." + id, "");
    return hostOf(rpc.isEmpty() ? nameNodeRpc(service, id) : rpc)
        + ":"
        + (port.isEmpty() ? "8019" : port);
  }

  /** Where the web server is if what the settings list as a NameNode is a Router. */
  public String routerWeb(String service, String id) {
    String key = "dfs.namenode." + scheme(Role.ROUTER) + "-address";
    return NameService.named(service, conf).keyFor(key, id).equals(key)
        ? routerWebOn(hostOf(nameNodeRpc(service, id)))
        : nameNodeWeb(service, id).get(0);
  }

  /** The web server of the Router that a Router's own settings name, if they name a host. */
  public List<String> routers() {
    return named(routerWebOn(hostOf(conf.getTrimmed(ROUTER + "rpc-address", WILDCARD))));
  }

  private String routerWebOn(String host) {
    return webOn(host, ROUTER, scheme(Role.ROUTER), 50071);
  }

  /** The web server of the JournalNode on a host. */
  public String journalNodeWeb(String host) {
    return webOn(host, "dfs.journalnode.", scheme(Role.JOURNAL_NODE), 8480);
  }

  /** By default, the port for TLS follows the plain one. */
  private String webOn(String host, String prefix, String scheme, int plainPort) {
    String address = conf.getTrimmed(prefix + scheme + "-address", WILDCARD);
    return host
        + ":"
        + portOf(withPort(address, scheme.equals("http") ? plainPort : plainPort + 1));
  }

  /** The addresses to try, as the default port has moved. */
  public List<String> nameNodeWeb(String service, String id) {
    String host = hostOf(nameNodeRpc(service, id));
    String scheme = scheme(Role.NAME_NODE);
    String given = nameNodeSetting("dfs.namenode." + scheme + "-address", service, id);
    if (!given.isEmpty()) {
      return singletonList(given.replace(WILDCARD, host));
    }
    return scheme.equals("http")
        ? Arrays.asList(host + ":50070", host + ":9870")
        : Arrays.asList(host + ":50470", host + ":9871");
  }

  List<String> resourceManagers() {
    boolean plain = scheme(Role.RESOURCE_MANAGER).equals("http");
    String key = "yarn.resourcemanager.webapp." + (plain ? "address" : "https.address");
    if (!conf.getBoolean("yarn.resourcemanager.ha.enabled", false)) {
      String host = hostOf(conf.getTrimmed("yarn.resourcemanager.address", WILDCARD));
      return named(conf.getTrimmed(key, WILDCARD).replace(WILDCARD, host));
    }
    List<String> found = new ArrayList<>();
    for (String id : conf.getTrimmedStringCollection("yarn.resourcemanager.ha.rm-ids")) {
      String host =
          conf.getTrimmed(
              "yarn.resourcemanager.hostname." + id,
              hostOf(conf.getTrimmed("yarn.resourcemanager.address." + id, WILDCARD)));
      found.addAll(
          named(
              conf.getTrimmed(key + "." + id, host + (plain ? ":8088" : ":8090"))
                  .replace(WILDCARD, host)));
    }
    return found;
  }

  List<String> historyServers() {
    boolean plain = scheme(Role.HISTORY_SERVER).equals("http");
    String host = hostOf(conf.getTrimmed("mapreduce.jobhistory.address", WILDCARD));
    return named(
        conf.getTrimmed(
                "mapreduce.jobhistory.webapp." + (plain ? "address" : "https.address"), WILDCARD)
            .replace(WILDCARD, host));
  }

  public List<String> secondaries(String service) {
    String key = "dfs.namenode.secondary." + scheme(Role.NAME_NODE) + "-address";
    String address = nameNodeSetting(key, service, "");
    return address.isEmpty() ? emptyList() : named(address);
  }

  /** A NameNode's value of a key that may be set for each nameservice or NameNode. */
  public String nameNodeSetting(String key, String service, String id) {
    return NameService.named(service, conf).valueFor(key, id);
  }

  /** An address that names no host is a default, and stands for no daemon. */
  private static List<String> named(String address) {
    return address.startsWith(WILDCARD) ? emptyList() : singletonList(address);
  }

  static String withPort(String address, int byDefault) {
    return address.matches(".*:\\d+") ? address : address + ":" + byDefault;
  }

  public static String portOf(String address) {
    return address.replaceFirst(".*:", "");
  }

  public static String hostOf(String address) {
    return address.replaceFirst(":\\d+$", "");
  }
}
