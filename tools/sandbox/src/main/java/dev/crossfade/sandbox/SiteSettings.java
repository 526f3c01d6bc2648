package dev.crossfade.sandbox;

import dev.crossfade.cluster.topology.Role;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** Hadoop's settings for a small, quick cluster on loopback that survives restarts. */
final class SiteSettings {
  static final String NAME_NODE_WEB = "dfs.namenode.http-address";
  static final String JOURNAL_NODE_WEB = "dfs.journalnode.http-address";
  static final String JOURNAL_NODE_ADDRESS = "dfs.journalnode.rpc-address";
  static final String ZOOKEEPER_ADDRESS = "ha.zookeeper.quorum";
  static final String RESOURCE_MANAGER_WEB = "yarn.resourcemanager.webapp.address";
  static final String HISTORY_SERVER_WEB = "mapreduce.jobhistory.webapp.address";
  static final String DATA_NODE_WEB = "dfs.datanode.http.address";
  static final String DATA_NODE_ADDRESS = "dfs.datanode.address";
  static final String ROUTER_WEB = "dfs.federation.router.http-address";
  static final String NODE_MANAGER_WEB = "yarn.nodemanager.webapp.address";
  static final String NODE_MANAGER_ADDRESS = "yarn.nodemanager.address";

  static final List<String> RESOURCE_MANAGER_ADDRESSES =
      Collections.unmodifiableList(
          Arrays.asList(
              RESOURCE_MANAGER_WEB,
              "yarn.resourcemanager.address",
              "yarn.resourcemanager.admin.address",
              "yarn.resourcemanager.scheduler.address",
              "yarn.resourcemanager.resource-tracker.address"));

  private SiteSettings() {}

  /** What every daemon and client shares. */
  static Map<String, String> ofCluster(Path directory, SandboxProcesses processes)
      throws IOException {
    Map<String, String> site = read("site.properties");
    site.put("fs.defaultFS", "hdfs://" + Ports.nextAddress());
    site.put("hadoop.tmp.dir", directory.resolve("tmp").toString());
    site.put("yarn.nodemanager.admin-env", SandboxProcesses.VARIABLE + "=" + processes.mark());
    RESOURCE_MANAGER_ADDRESSES.forEach(key -> assignAddresses(site, key));
    assignAddresses(
        site,
        NAME_NODE_WEB,
        HISTORY_SERVER_WEB,
        "mapreduce.jobhistory.address",
        "mapreduce.jobhistory.admin.address");
    return site;
  }

  /** What one daemon has for itself. */
  static Map<String, String> ofDaemon(Role role, Path directory) {
    Map<String, String> site = new LinkedHashMap<>();
    // The storage directories of HDFS, the NodeManager and both state stores default to below this.
    site.put("hadoop.tmp.dir", directory.resolve("data").toString());
    if (role == Role.ZOOKEEPER) {
      assignAddresses(site, ZOOKEEPER_ADDRESS);
    }
    if (role == Role.JOURNAL_NODE) {
      assignAddresses(site, JOURNAL_NODE_ADDRESS, JOURNAL_NODE_WEB);
      site.put("dfs.journalnode.edits.dir", directory.resolve("data/journal").toString());
    }
    if (role == Role.DATA_NODE) {
      assignAddresses(site, DATA_NODE_ADDRESS, DATA_NODE_WEB, "dfs.datanode.ipc.address");
    }
    if (role == Role.ROUTER) {
      assignAddresses(
          site,
          ROUTER_WEB,
          "dfs.federation.router.rpc-address",
          "dfs.federation.router.admin-address");
    }
    if (role == Role.NODE_MANAGER) {
      assignAddresses(
          site, NODE_MANAGER_ADDRESS, NODE_MANAGER_WEB, "yarn.nodemanager.localizer.address");
      site.put("mapreduce.shuffle.port", String.valueOf(Ports.next()));
      site.put("yarn.nodemanager.log-dirs", directory.resolve(Daemon.CONTAINER_LOGS).toString());
    }
    return site;
  }

  /** The settings in a resource of this package. */
  static Map<String, String> read(String resource) throws IOException {
    Properties fixed = new Properties();
    try (InputStream in = SiteSettings.class.getResourceAsStream(resource)) {
      fixed.load(in);
    }
    Map<String, String> site = new LinkedHashMap<>();
    fixed.stringPropertyNames().forEach(key -> site.put(key, fixed.getProperty(key)));
    return site;
  }

  private static void assignAddresses(Map<String, String> site, String... keys) {
    for (String key : keys) {
      site.put(key, Ports.nextAddress());
    }
  }
}
