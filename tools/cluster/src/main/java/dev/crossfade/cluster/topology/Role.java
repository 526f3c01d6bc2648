package dev.crossfade.cluster.topology;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The kinds of daemon, in the order in which a cluster starts them. */
public enum Role {
  ZOOKEEPER("ZooKeeper"),
  JOURNAL_NODE("JournalNode"),
  NAME_NODE("NameNode"),
  FAILOVER_CONTROLLER("ZKFC"),
  SECONDARY_NAME_NODE("SecondaryNameNode"),
  DATA_NODE("DataNode"),
  ROUTER("Router", "dfsrouter"),
  RESOURCE_MANAGER("ResourceManager"),
  NODE_MANAGER("NodeManager"),
  HISTORY_SERVER("history server"),
  /** A host of another service, or a client host, which only the operator's commands know. */
  SERVICE("service");

  private final String title;
  private final String command;

  Role(String title) {
    this(title, title.replace(" ", "").toLowerCase(Locale.ROOT));
  }

  Role(String title, String command) {
    this.title = title;
    this.command = command;
  }

  /** Its name in a sentence, such as {@code DataNode}. */
  public String title() {
    return title;
  }

  public boolean isWorker() {
    return this == DATA_NODE || this == NODE_MANAGER;
  }

  public boolean isMaster() {
    return !isWorker() && this != ZOOKEEPER && this != SERVICE;
  }

  /** Whether a downgrade depends on the agent in this daemon. */
  public boolean keepsFormats() {
    return this == NAME_NODE
        || this == SECONDARY_NAME_NODE
        || this == RESOURCE_MANAGER
        || isWorker();
  }

  /** As Hadoop's own command is spelled. Cluster files and roll journals hold this word. */
  @JsonValue
  @Override
  public String toString() {
    return command;
  }
}
