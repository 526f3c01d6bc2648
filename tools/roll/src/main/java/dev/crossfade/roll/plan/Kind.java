package dev.crossfade.roll.plan;

import java.util.Locale;

/** What a roll restarts. Each of Hadoop's is spelled as its own command is. */
public enum Kind {
  JOURNALNODE,
  NAMENODE,
  ZKFC,
  SECONDARYNAMENODE,
  RESOURCEMANAGER,
  HISTORYSERVER,
  DATANODE,
  NODEMANAGER,
  /** A host of another service, or a client host, which only its own commands know. */
  SERVICE;

  public boolean isWorker() {
    return this == DATANODE || this == NODEMANAGER;
  }

  public boolean isMaster() {
    return !isWorker() && this != SERVICE;
  }

  /** Whether the way back depends on the agent in this daemon. */
  public boolean keepsFormats() {
    return this == NAMENODE || this == SECONDARYNAMENODE || this == RESOURCEMANAGER || isWorker();
  }

  @com.fasterxml.jackson.annotation.JsonValue
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
