package dev.crossfade.patch.datanode;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Host;

/** Changes to a Hadoop 3 DataNode. Class names are given without its package. */
final class DataNodes {
  private DataNodes() {}

  static Change change(String type, String method, Class<?> advice) {
    return new Change("hdfs.server.datanode." + type, method, advice)
        .in(Host.DATA_NODE)
        .when("hdfs.server.datanode.erasurecode.ErasureCodingWorker");
  }
}
