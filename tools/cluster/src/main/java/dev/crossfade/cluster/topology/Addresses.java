package dev.crossfade.cluster.topology;

import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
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
public final class Addresses {
  private static final String WILDCARD = "0.0.0.0";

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

  /** The web server at a host and port. */
  public Endpoint endpoint(Web web, Role role, String address) throws IOException {
    try {
      return new Endpoint(web, new URI(scheme(role), address, "/", null, null));
    } catch (URISyntaxException e) {
      throw new IOException(Printable.quote(address) + " is not a host and port", e);
    }
  }

  /** By nameservice, the ids of its NameNodes. Without federation or HA, those names are empty. */
  public Map<String, List<String>> nameNodes() {
    Map<String, List<String>> found = new LinkedHashMap<>();
    Collection<String> services = conf.getTrimmedStringCollection("dfs.internal.nameservices");
    for (String service :
        orOne(
            services.isEmpty() ? conf.getTrimmedStringCollection("dfs.nameservices") : services)) {
      for (String id : orOne(conf.getTrimmedStringCollection("dfs.ha.namenodes." + service))) {
        if (!nameNodeRpc(service, id).isEmpty()) {
          found.computeIfAbsent(service, first -> new ArrayList<>()).add(id);
        }
      }
    }
    return found;
  }

  public String nameNodeRpc(String service, String id) {
    String given = mostSpecific("dfs.namenode.rpc-address", service, id);
    URI fileSystem = FileSystem.getDefaultUri(conf);
    return given.isEmpty() && "hdfs".equals(fileSystem.getScheme())
        ? String.valueOf(fileSystem.getAuthority())
        : given;
  }

  /** The addresses to try, as the default port has moved. */
  public List<String> nameNodeWeb(String service, String id) {
    String host = hostOf(nameNodeRpc(service, id));
    String scheme = scheme(Role.NAME_NODE);
    String given = mostSpecific("dfs.namenode." + scheme + "-address", service, id);
    if (!given.isEmpty()) {
      return Collections.singletonList(given.replace(WILDCARD, host));
    }
    return scheme.equals("http")
        ? Arrays.asList(host + ":50070", host + ":9870")
        : Arrays.asList(host + ":50470", host + ":9871");
  }

  public List<String> resourceManagers() {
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

  public List<String> historyServers() {
    boolean plain = scheme(Role.HISTORY_SERVER).equals("http");
    String host = hostOf(conf.getTrimmed("mapreduce.jobhistory.address", WILDCARD));
    return named(
        conf.getTrimmed(
                "mapreduce.jobhistory.webapp." + (plain ? "address" : "https.address"), WILDCARD)
            .replace(WILDCARD, host));
  }

  public List<String> secondaries(String service) {
    String key = "dfs.namenode.secondary." + scheme(Role.NAME_NODE) + "-address";
    String address = mostSpecific(key, service, "");
    return address.isEmpty() ? Collections.emptyList() : named(address);
  }

  public String mostSpecific(String key, String service, String id) {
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

  public static String hostOf(String address) {
    return address.replaceFirst(":\\d+$", "");
  }
}
