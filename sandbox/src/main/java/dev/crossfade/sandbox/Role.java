package dev.crossfade.sandbox;

/** The kinds of daemon, in the order in which a cluster starts them. */
public enum Role {
  NAME_NODE("NameNode", "org.apache.hadoop.hdfs.server.namenode.NameNode"),
  DATA_NODE("DataNode", "org.apache.hadoop.hdfs.server.datanode.DataNode"),
  RESOURCE_MANAGER(
      "ResourceManager", "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager"),
  NODE_MANAGER("NodeManager", "org.apache.hadoop.yarn.server.nodemanager.NodeManager"),
  HISTORY_SERVER("JobHistoryServer", "org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer");

  private final String title;
  final String mainClass;

  Role(String title, String mainClass) {
    this.title = title;
    this.mainClass = mainClass;
  }

  @Override
  public String toString() {
    return title;
  }
}
