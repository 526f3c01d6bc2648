package dev.crossfade.cluster.rpc;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DFSUtilClient;
import org.apache.hadoop.hdfs.client.BlockReportOptions;
import org.apache.hadoop.hdfs.protocol.ClientDatanodeProtocol;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.ipc.RemoteException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;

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
    call("shutdownDatanode", node -> node.shutdownDatanode(true));
  }

  public void triggerBlockReport() throws IOException {
    call(
        "triggerBlockReport",
        node -> node.triggerBlockReport(new BlockReportOptions.Factory().build()));
  }

  private interface Call {
    void sendTo(ClientDatanodeProtocol node) throws IOException;
  }

  private void call(String name, Call call) throws IOException {
    ClientDatanodeProtocol node =
        DFSUtilClient.createClientDatanodeProtocolProxy(id, conf, CALL_MILLIS, true);
    try {
      call.sendTo(node);
    } catch (RemoteException e) {
      throw e.getClassName().equals(AccessControlException.class.getName()) ? refusal(name, e) : e;
    } finally {
      RPC.stopProxy(node);
    }
  }

  /** The DataNode's own exception says only "Permission denied". */
  private static IOException refusal(String call, RemoteException cause) throws IOException {
    return new IOException(
        "it refuses "
            + call
            + " from "
            + UserGroupInformation.getCurrentUser().getUserName()
            + ". It takes that call only from its own user, which from Hadoop 2.7.4 on is its full"
            + " principal, and from members of dfs.permissions.superusergroup. Add the user to that"
            + " group on the DataNodes",
        cause);
  }
}
