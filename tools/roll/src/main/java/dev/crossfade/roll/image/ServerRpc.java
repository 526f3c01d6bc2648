package dev.crossfade.roll.image;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.ProtobufHelper;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.ProtocolInfo;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.security.KerberosInfo;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.Empty;
import org.apache.hadoop.thirdparty.protobuf.RpcController;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.apache.hadoop.thirdparty.protobuf.UnknownFieldSet;
import org.apache.hadoop.thirdparty.protobuf.UnknownFieldSet.Field;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a checkpointer makes. Their classes are only in HDFS's server jar, so the fields
 * go by their numbers in NamenodeProtocol.proto, QJournalProtocol.proto and HdfsServer.proto.
 */
final class ServerRpc {
  private final Configuration conf;
  private final InetSocketAddress address;

  ServerRpc(Configuration conf, InetSocketAddress address) {
    this.conf = new Configuration(conf);
    this.address = address;
  }

  /** Public for Hadoop's proxy. */
  @ProtocolInfo(
      protocolName = "org.apache.hadoop.hdfs.server.protocol.NamenodeProtocol",
      protocolVersion = 1)
  @KerberosInfo(serverPrincipal = "dfs.namenode.kerberos.principal")
  public interface NameNode {
    Empty versionRequest(@Nullable RpcController unused, Empty request) throws ServiceException;

    Empty getMostRecentCheckpointTxId(@Nullable RpcController unused, Empty request)
        throws ServiceException;

    Empty rollEditLog(@Nullable RpcController unused, Empty request) throws ServiceException;

    Empty getEditLogManifest(@Nullable RpcController unused, Empty request) throws ServiceException;
  }

  /** Public for Hadoop's proxy. */
  @ProtocolInfo(
      protocolName = "org.apache.hadoop.hdfs.qjournal.protocol.QJournalProtocol",
      protocolVersion = 1)
  @KerberosInfo(serverPrincipal = "dfs.journalnode.kerberos.principal")
  public interface JournalNode {
    Empty getEditLogManifest(@Nullable RpcController unused, Empty request) throws ServiceException;
  }

  /** What a NameNode's VERSION file holds. */
  static final class StorageInfo {
    final List<String> properties = new ArrayList<>();

    private StorageInfo(String blockPoolId, Message storage) {
      properties.add("storageType=NAME_NODE");
      properties.add("blockpoolID=" + blockPoolId);
      properties.add("layoutVersion=" + (int) storage.number(1));
      properties.add("namespaceID=" + (int) storage.number(2));
      properties.add("clusterID=" + storage.text(3));
      properties.add("cTime=" + storage.number(4));
    }
  }

  /** The answer to a roll of the edit log. */
  static final class Signature {
    final StorageInfo storage;
    final long lastFinalizedTxId;

    private Signature(Message signature) throws IOException {
      storage = new StorageInfo(signature.text(1), signature.message(4));
      lastFinalizedTxId = signature.number(3) - 1;
    }
  }

  /** Finalized segments. */
  static final class Manifest {
    private final List<StorageFile> segments = new ArrayList<>();

    /** Only a JournalNode tells it. */
    final int webPort;

    private Manifest(Message answer) throws IOException {
      for (Message log : answer.message(1).messages(1)) {
        segments.add(new StorageFile(log.number(1), log.number(2)));
      }
      webPort = answer.fields.hasField(2) ? (int) answer.number(2) : 0;
    }

    StorageFile segmentWith(long txId) throws IOException {
      return segments.stream()
          .filter(segment -> segment.holds(txId))
          .findAny()
          .orElseThrow(() -> new IOException("no finalized segment holds transaction " + txId));
    }
  }

  /** Without the agent, Hadoop 3.3 gives its own layout here, even while its storage is older. */
  StorageInfo storageInfo() throws IOException {
    Message info = call(NameNode.class, NameNode::versionRequest, request()).message(1);
    return new StorageInfo(info.text(3), info.message(4));
  }

  long latestImageTxId() throws IOException {
    return call(NameNode.class, NameNode::getMostRecentCheckpointTxId, request()).number(1);
  }

  Signature rollEditLog() throws IOException {
    return new Signature(call(NameNode.class, NameNode::rollEditLog, request()).message(1));
  }

  Manifest nameNodeManifest(long fromTxId) throws IOException {
    return new Manifest(
        call(NameNode.class, NameNode::getEditLogManifest, request().addField(1, of(fromTxId))));
  }

  Manifest journalManifest(String journalId, long fromTxId) throws IOException {
    ByteString id =
        request().addField(1, of(ByteString.copyFromUtf8(journalId))).build().toByteString();
    return new Manifest(
        call(
            JournalNode.class,
            JournalNode::getEditLogManifest,
            request().addField(1, of(id)).addField(2, of(fromTxId))));
  }

  private interface Call<P> {
    Empty on(P server, @Nullable RpcController unused, Empty request) throws ServiceException;
  }

  private <P> Message call(Class<P> protocol, Call<P> call, UnknownFieldSet.Builder request)
      throws IOException {
    RPC.setProtocolEngine(conf, protocol, ProtobufRpcEngine2.class);
    P server = RPC.getProxy(protocol, 1, address, conf);
    try {
      Empty fields = Empty.newBuilder().setUnknownFields(request.build()).build();
      return new Message(call.on(server, null, fields).getUnknownFields());
    } catch (ServiceException e) {
      throw ProtobufHelper.getRemoteException(e);
    } finally {
      RPC.stopProxy(server);
    }
  }

  private static UnknownFieldSet.Builder request() {
    return UnknownFieldSet.newBuilder();
  }

  private static Field of(long number) {
    return Field.newBuilder().addVarint(number).build();
  }

  private static Field of(ByteString bytes) {
    return Field.newBuilder().addLengthDelimited(bytes).build();
  }

  private static final class Message {
    final UnknownFieldSet fields;

    Message(UnknownFieldSet fields) {
      this.fields = fields;
    }

    long number(int field) {
      return fields.getField(field).getVarintList().get(0);
    }

    String text(int field) {
      return fields.getField(field).getLengthDelimitedList().get(0).toStringUtf8();
    }

    Message message(int field) throws IOException {
      return messages(field).get(0);
    }

    List<Message> messages(int field) throws IOException {
      List<Message> all = new ArrayList<>();
      for (ByteString bytes : fields.getField(field).getLengthDelimitedList()) {
        all.add(new Message(UnknownFieldSet.parseFrom(bytes)));
      }
      return all;
    }
  }
}
