package dev.crossfade.agent;

import java.util.Arrays;
import java.util.List;

/** The kinds of JVM that need different patches. */
public enum Host {
  NAME_NODE("NameNode", "NameNode", "DFSRouter"),
  DATA_NODE("DataNode", "DataNode", "SecureDataNodeStarter"),
  RESOURCE_MANAGER("ResourceManager", "ResourceManager"),
  NODE_MANAGER("NodeManager", "NodeManager"),
  HISTORY_SERVER("history server", "JobHistoryServer", "ApplicationHistoryServer"),
  OTHER_DAEMON(
      "other daemons",
      "JournalNode",
      "SecondaryNameNode",
      "DFSZKFailoverController",
      "WebAppProxyServer"),
  CONTAINER("containers"),
  /** Any other JVM. It gets every patch, as it may embed any part of Hadoop. */
  CLIENT("clients");

  private final String title;

  @SuppressWarnings("ImmutableEnumChecker") // Never changed.
  private final List<String> mainClasses;

  Host(String title, String... mainClasses) {
    this.title = title;
    this.mainClasses = Arrays.asList(mainClasses);
  }

  static Host ofThisJvm() {
    String main = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    if (main.startsWith("org.apache.hadoop.")) {
      for (Host host : values()) {
        if (host.mainClasses.contains(main.substring(main.lastIndexOf('.') + 1))) {
          return host;
        }
      }
    }
    // Under jsvc there is no main class, only this mark of Hadoop's scripts.
    if (System.getProperty("proc_datanode") != null) {
      return DATA_NODE;
    }
    return System.getProperty(WovenJar.PROPERTY) == null ? CLIENT : CONTAINER;
  }

  boolean isDaemon() {
    return !mainClasses.isEmpty();
  }

  @Override
  public String toString() {
    return title;
  }
}
