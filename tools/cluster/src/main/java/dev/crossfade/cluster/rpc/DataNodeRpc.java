package dev.crossfade.cluster.rpc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.client.BlockReportOptions;
import org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.ipc.RPC;

/** Calls to one DataNode. */
public final class DataNodeRpc {
  private static final int CALL_MILLIS = 15_000;

  private final Configuration conf;
  private final DatanodeID id;

  public DataNodeRpc(Configuration conf, DatanodeID id) {
    this.conf = conf;
    this.id = id;
  }

  /** Has it tell its writers to wait for the restart, and end by itself. */
  public void shutDownForUpgrade() throws IOException {
    call(node -> node.shutdownDatanode(true));
  }

  public void triggerBlockReport() throws IOException {
    call(node -> node.triggerBlockReport(new BlockReportOptions.Factory().build()));
  }

  private interface Call {
    void sendTo(ClientDatanodeProtocol node) throws IOException;
  }

  private void call(Call call) throws IOException {
    ClientDatanodeProtocol node =
        DFSUtilClient.createClientDatanodeProtocolProxy(id, conf, CALL_MILLIS, true);
    try {
      call.sendTo(node);
    } finally {
      RPC.stopProxy(node);
    }
  }
}
