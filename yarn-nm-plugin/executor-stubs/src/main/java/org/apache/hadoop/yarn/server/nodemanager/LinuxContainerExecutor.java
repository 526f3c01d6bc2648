package org.apache.hadoop.yarn.server.nodemanager;

import java.net.InetSocketAddress;
import java.util.List;

/** Stands in for Hadoop's class of this name while the plugin compiles. */
public class LinuxContainerExecutor extends StubExecutor {
  /** Hadoop 2.10.2 and later. */
  public void buildMainArgs(
      List<String> command,
      String user,
      String application,
      String localizer,
      InetSocketAddress nodeManager,
      String tokenFile,
      List<String> localDirs) {}
}
