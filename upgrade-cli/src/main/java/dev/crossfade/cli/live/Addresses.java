package dev.crossfade.cli.live;

import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/** Where the settings put the masters' web servers. */
final class Addresses {
  private static final String WILDCARD = "0.0.0.0";

  private final Configuration conf;

  Addresses(Configuration conf) {
    this.conf = conf;
  }

  String scheme(DaemonKind kind) {
    String policy =
        kind == DaemonKind.HISTORY_SERVER
            ? "mapreduce.jobhistory.http.policy"
            : kind == DaemonKind.RESOURCE_MANAGER || kind == DaemonKind.NODE_MANAGER
                ? "yarn.http.policy"
                : "dfs.http.policy";
    return conf.getTrimmed(policy, "").equalsIgnoreCase("HTTPS_ONLY") ? "https" : "http";
  }

  /** By nameservice, for each NameNode the addresses to try: the default port has moved. */
  Map<String, List<List<String>>> nameNodes() {
    Map<String, List<List<String>>> found = new LinkedHashMap<>();
    Collection<String> services = conf.getTrimmedStringCollection("dfs.internal.nameservices");
    for (String service :
        orOne(
            services.isEmpty() ? conf.getTrimmedStringCollection("dfs.nameservices") : services)) {
      List<List<String>> members = new ArrayList<>();
      for (String id : orOne(conf.getTrimmedStringCollection("dfs.ha.namenodes." + service))) {
        String rpc = mostSpecific("dfs.namenode.rpc-address", service, id);
        URI fileSystem = FileSystem.getDefaultUri(conf);
        if (!rpc.isEmpty() || "hdfs".equals(fileSystem.getScheme())) {
          members.add(
              nameNode(
                  hostOf(rpc.isEmpty() ? String.valueOf(fileSystem.getAuthority()) : rpc),
                  service,
                  id));
        }
      }
      if (!members.isEmpty()) {
        found.put(service, members);
      }
    }
    return found;
  }

  private List<String> nameNode(String host, String service, String id) {
    String scheme = scheme(DaemonKind.NAME_NODE);
    String given = mostSpecific("dfs.namenode." + scheme + "-address", service, id);
    if (!given.isEmpty()) {
      return Collections.singletonList(given.replace(WILDCARD, host));
    }
    return scheme.equals("http")
        ? Arrays.asList(host + ":50070", host + ":9870")
        : Arrays.asList(host + ":50470", host + ":9871");
  }

  List<String> resourceManagers() {
    boolean plain = scheme(DaemonKind.RESOURCE_MANAGER).equals("http");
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
    boolean plain = scheme(DaemonKind.HISTORY_SERVER).equals("http");
    String host = hostOf(conf.getTrimmed("mapreduce.jobhistory.address", WILDCARD));
    return named(
        conf.getTrimmed(
                "mapreduce.jobhistory.webapp." + (plain ? "address" : "https.address"), WILDCARD)
            .replace(WILDCARD, host));
  }

  List<String> secondaries(String service) {
    String key = "dfs.namenode.secondary." + scheme(DaemonKind.NAME_NODE) + "-address";
    String address = mostSpecific(key, service, "");
    return address.isEmpty() ? Collections.emptyList() : named(address);
  }

  private String mostSpecific(String key, String service, String id) {
    return conf.getTrimmed(
        key + "." + service + "." + id,
        conf.getTrimmed(key + "." + service, conf.getTrimmed(key, "")));
  }

  /** An address that names no host is a default, and stands for no daemon. */
  private static List<String> named(String address) {
    return address.startsWith(WILDCARD)
        ? Collections.emptyList()
        : Collections.singletonList(address);
  }

  private static Collection<String> orOne(Collection<String> ids) {
    return ids.isEmpty() ? Collections.singleton("") : ids;
  }

  static String hostOf(String address) {
    return address.replaceFirst(":\\d+$", "");
  }
}
