package dev.crossfade.sandbox;

import dev.crossfade.cluster.topology.Role;

/** What the sandbox starts for each role, and where that has its web server. */
final class DaemonPrograms {
  private DaemonPrograms() {}

  static String mainClassOf(Role role) {
    switch (role) {
      case ZOOKEEPER:
        return "org.apache.zookeeper.server.ZooKeeperServerMain";
      case JOURNAL_NODE:
        return "org.apache.hadoop.hdfs.qjournal.server.JournalNode";
      case NAME_NODE:
        return "org.apache.hadoop.hdfs.server.namenode.NameNode";
      case FAILOVER_CONTROLLER:
        return "org.apache.hadoop.hdfs.tools.DFSZKFailoverController";
      case DATA_NODE:
        return "org.apache.hadoop.hdfs.server.datanode.DataNode";
      case ROUTER:
        return "org.apache.hadoop.hdfs.server.federation.router.DFSRouter";
      case RESOURCE_MANAGER:
        return "org.apache.hadoop.yarn.server.resourcemanager.ResourceManager";
      case NODE_MANAGER:
        return "org.apache.hadoop.yarn.server.nodemanager.NodeManager";
      case HISTORY_SERVER:
        return "org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer";
      default:
        throw new SandboxException("The sandbox cannot start a " + role.title());
    }
  }

  static String webAddressKeyOf(Role role) {
    switch (role) {
      case JOURNAL_NODE:
        return SiteSettings.JOURNAL_NODE_WEB;
      case NAME_NODE:
        return SiteSettings.NAME_NODE_WEB;
      case DATA_NODE:
        return SiteSettings.DATA_NODE_WEB;
      case ROUTER:
        return SiteSettings.ROUTER_WEB;
      case RESOURCE_MANAGER:
        return SiteSettings.RESOURCE_MANAGER_WEB;
      case NODE_MANAGER:
        return SiteSettings.NODE_MANAGER_WEB;
      case HISTORY_SERVER:
        return SiteSettings.HISTORY_SERVER_WEB;
      default:
        throw new SandboxException("A " + role.title() + " has no web server");
    }
  }
}
