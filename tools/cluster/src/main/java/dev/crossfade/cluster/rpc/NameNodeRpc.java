package dev.crossfade.cluster.rpc;

import java.io.IOException;
import java.net.URI;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.CheckpointSignatureProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.NamespaceInfoProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.RemoteEditLogManifestProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.VersionRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.GetEditLogManifestRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.GetMostRecentCheckpointTxIdRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.RollEditLogRequestProto;
import org.apache.hadoop.hdfs.protocolPB.NamenodeProtocolPB;

/** One NameNode, with the calls that a checkpointer makes. */
public final class NameNodeRpc {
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
