package dev.crossfade.patch.common;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;

/** Changes to a Hadoop 3 DataNode. Class names are given without its package. */
public final class DataNodeChanges {
  private DataNodeChanges() {}

  public static Change change(String type, String method, Class<?> advice) {
    return new Change("hdfs.server.datanode." + type, method, advice)
        .in(ProcessType.DATA_NODE)
        .when("hdfs.server.datanode.erasurecode.ErasureCodingWorker");
  }
}
