package dev.crossfade.cluster.live;

/** The daemons that have a web server. */
public enum DaemonKind {
  NAME_NODE("NameNode"),
  SECONDARY_NAME_NODE("SecondaryNameNode"),
  DATA_NODE("DataNode"),
  RESOURCE_MANAGER("ResourceManager"),
  NODE_MANAGER("NodeManager"),
  HISTORY_SERVER("history server");

  private final String title;

  DaemonKind(String title) {
    this.title = title;
  }

  @Override
  public String toString() {
    return title;
  }
}
