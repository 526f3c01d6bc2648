package dev.crossfade.agent;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The kinds of JVM that need different patches. */
public enum ProcessType {
  NAME_NODE("NameNode", "hdfs/server/namenode/NameNode", "NameNode", "DFSRouter"),
  DATA_NODE("DataNode", "hdfs/server/datanode/DataNode", "DataNode", "SecureDataNodeStarter"),
  RESOURCE_MANAGER(
      "ResourceManager", "yarn/server/resourcemanager/ResourceManager", "ResourceManager"),
  NODE_MANAGER("NodeManager", "yarn/server/nodemanager/NodeManager", "NodeManager"),
  HISTORY_SERVER(
      "history server",
      "mapreduce/v2/hs/JobHistoryServer",
      "JobHistoryServer",
      "ApplicationHistoryServer"),
  OTHER_DAEMON(
      "other daemons",
      "hdfs/qjournal/server/JournalNode",
      "JournalNode",
      "SecondaryNameNode",
      "DFSZKFailoverController",
      "WebAppProxyServer"),
  CONTAINER("containers", "io/Writable"),
  /** Any other JVM. It gets every patch, as it may embed any part of Hadoop. */
  CLIENT("clients", "io/Writable");

  private final String title;

  /** A class of the jar that this kind of JVM runs on. */
  private final String landmark;

  @SuppressWarnings("ImmutableEnumChecker") // Never changed.
  private final List<String> mainClasses;

  ProcessType(String title, String landmark, String... mainClasses) {
    this.title = title;
    this.landmark = "org/apache/hadoop/" + landmark;
    this.mainClasses = Arrays.asList(mainClasses);
  }

  static ProcessType ofThisJvm() {
    String main = System.getProperty("sun.java.command", "").split(" ", 2)[0];
    if (main.startsWith("org.apache.hadoop.")) {
      for (ProcessType process : values()) {
        if (process.mainClasses.contains(main.substring(main.lastIndexOf('.') + 1))) {
          return process;
        }
      }
    }
    // Under jsvc or a site's own main class, only the mark of Hadoop's scripts tells a daemon.
    for (ProcessType process : values()) {
      for (String daemon : process.mainClasses) {
        if (System.getProperty("proc_" + daemon.toLowerCase(Locale.ROOT)) != null) {
          return process;
        }
      }
    }
    return System.getProperty(WovenJar.PROPERTY) == null ? CLIENT : CONTAINER;
  }

  boolean isInstalledIn(ClassFiles hadoop) {
    return hadoop.has(landmark);
  }

  boolean isDaemon() {
    return !mainClasses.isEmpty();
  }

  /** Such as {@code NameNode, DataNode}. */
  public static String describe(Set<ProcessType> processes) {
    return processes.size() == values().length
        ? "every JVM"
        : processes.stream().map(ProcessType::toString).collect(joining(", "));
  }

  @Override
  public String toString() {
    return title;
  }
}
