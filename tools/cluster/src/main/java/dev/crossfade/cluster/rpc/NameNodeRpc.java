package dev.crossfade.cluster.rpc;

import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.net.URI;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.CheckpointSignatureProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.NamespaceInfoProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.RemoteEditLogManifestProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.VersionRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.GetBlocksRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.GetEditLogManifestRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.GetMostRecentCheckpointTxIdRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.RollEditLogRequestProto;
import org.apache.hadoop.hdfs.protocolPB.NamenodeProtocolPB;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;

/** One NameNode, with the calls that the Balancer and a checkpointer make. */
public final class NameNodeRpc {
  private static final int BLOCK_LIST_MILLIS = 120_000;

  private final Configuration conf;
  private final String address;

  public NameNodeRpc(Configuration conf, String address) {
    this.conf = conf;
    this.address = address;
  }

  public NameNodeRpc withTimeout(int millis) {
    return new NameNodeRpc(ProtobufCalls.withTimeout(conf, millis), address);
  }

  /** A new client of this NameNode alone. The caller closes it. */
  public DistributedFileSystem fileSystem() throws IOException {
    return (DistributedFileSystem) FileSystem.newInstance(URI.create("hdfs://" + address), conf);
  }

  /** A DataNode's finished blocks. */
  public List<BlockReplicas> blocksOn(DatanodeID node) throws IOException {
    NameNodeRpc unlimited = withTimeout(BLOCK_LIST_MILLIS);
    unlimited.conf.setInt("ipc.maximum.response.length", Integer.MAX_VALUE);
    GetBlocksRequestProto request =
        GetBlocksRequestProto.newBuilder()
            .setDatanode(PBHelperClient.convert(node))
            .setSize(Long.MAX_VALUE)
            .setMinBlockSize(0)
            .build();
    return unlimited
        .send(server -> server.getBlocks(null, request))
        .getBlocks()
        .getBlocksList()
        .stream()
        .map(BlockReplicas::new)
        .collect(toList());
  }

  /** Without the agent, Hadoop 3.3 gives its own layout here, even while its storage is older. */
  public NamespaceInfoProto namespaceInfo() throws IOException {
    return send(server -> server.versionRequest(null, VersionRequestProto.getDefaultInstance()))
        .getInfo();
  }

  public long latestImageTxId() throws IOException {
    return send(server ->
            server.getMostRecentCheckpointTxId(
                null, GetMostRecentCheckpointTxIdRequestProto.getDefaultInstance()))
        .getTxId();
  }

  public CheckpointSignatureProto rollEditLog() throws IOException {
    return send(server -> server.rollEditLog(null, RollEditLogRequestProto.getDefaultInstance()))
        .getSignature();
  }

  /** The finalized segments from a transaction on. */
  public RemoteEditLogManifestProto editLogManifest(long fromTxId) throws IOException {
    GetEditLogManifestRequestProto request =
        GetEditLogManifestRequestProto.newBuilder().setSinceTxId(fromTxId).build();
    return send(server -> server.getEditLogManifest(null, request)).getManifest();
  }

  private <T> T send(ProtobufCalls.Call<NamenodeProtocolPB, T> call) throws IOException {
    return ProtobufCalls.send(conf, address, NamenodeProtocolPB.class, call);
  }
}
