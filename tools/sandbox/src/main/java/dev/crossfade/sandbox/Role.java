package dev.crossfade.sandbox;

import org.jspecify.annotations.Nullable;

/** The kinds of daemon, in the order in which a cluster starts them. */
public enum Role {
  ZOOKEEPER("ZooKeeper", "org.apache.zookeeper.server.ZooKeeperServerMain", null),
  JOURNAL_NODE(
      "JournalNode",
      "org.apache.hadoop.hdfs.qjournal.server.JournalNode",
      SiteSettings.JOURNAL_NODE_WEB),
  NAME_NODE(
      "NameNode", "org.apache.hadoop.hdfs.server.namenode.NameNode", SiteSettings.NAME_NODE_WEB),
  FAILOVER_CONTROLLER("ZKFC", "org.apache.hadoop.hdfs.tools.DFSZKFailoverController", null),
  DATA_NODE(
      "DataNode", "org.apache.hadoop.hdfs.server.datanode.DataNode", SiteSettings.DATA_NODE_WEB),
  RESOURCE_MANAGER(
      "ResourceManager",
      "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager",
      SiteSettings.RESOURCE_MANAGER_WEB),
  NODE_MANAGER(
      "NodeManager",
      "org.apache.hadoop.yarn.server.nodemanager.NodeManager",
      SiteSettings.NODE_MANAGER_WEB),
  HISTORY_SERVER(
      "JobHistoryServer",
      "org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer",
      SiteSettings.HISTORY_SERVER_WEB);

  private final String title;
  final String mainClass;
  final @Nullable String webAddressKey;

  Role(String title, String mainClass, @Nullable String webAddressKey) {
    this.title = title;
    this.mainClass = mainClass;
    this.webAddressKey = webAddressKey;
  }

  @Override
  public String toString() {
    return title;
  }
}
