package dev.crossfade.roll.hadoop;

import dev.crossfade.roll.plan.RollMember;
import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.BlockProto;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.ipc.ProtobufHelper;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.ProtocolInfo;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.security.KerberosInfo;
import org.apache.hadoop.thirdparty.protobuf.ByteString;
import org.apache.hadoop.thirdparty.protobuf.Empty;
import org.apache.hadoop.thirdparty.protobuf.RpcController;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;
import org.apache.hadoop.thirdparty.protobuf.UnknownFieldSet;
import org.apache.hadoop.thirdparty.protobuf.UnknownFieldSet.Field;
import org.jspecify.annotations.Nullable;

/**
 * One DataNode's finished blocks and where else they are, by the call that the Balancer uses. Its
 * classes are only in HDFS's server jar, so the fields go by their numbers in
 * NamenodeProtocol.proto.
 */
final class BlockList {
  private static final int CALL_MILLIS = 120_000;

  private BlockList() {}

  /** Public for Hadoop's proxy. */
  @ProtocolInfo(
      protocolName = "org.apache.hadoop.hdfs.server.protocol.NamenodeProtocol",
      protocolVersion = 1)
  @KerberosInfo(serverPrincipal = "dfs.namenode.kerberos.principal")
  public interface Wire {
    Empty getBlocks(@Nullable RpcController unused, Empty request) throws ServiceException;
  }

  /** A block, or a group of erasure-coded ones. */
  static final class Placement {
    final long id;
    final List<String> holders = new ArrayList<>();

    /** For a group, the part that each holder has. */
    private final ByteString parts;

    private final long partsNeeded;

    private Placement(UnknownFieldSet fields) throws IOException {
      BlockProto block = BlockProto.parseFrom(fields.getField(1).getLengthDelimitedList().get(0));
      id = block.getBlockId();
      fields.getField(2).getLengthDelimitedList().forEach(uuid -> holders.add(uuid.toStringUtf8()));
      if (fields.hasField(5)) {
        parts = fields.getField(5).getLengthDelimitedList().get(0);
        long cell = fields.getField(7).getVarintList().get(0);
        partsNeeded =
            Math.min(
                fields.getField(6).getVarintList().get(0), (block.getNumBytes() + cell - 1) / cell);
      } else {
        parts = ByteString.EMPTY;
        partsNeeded = 1;
      }
    }

    boolean isReadableFrom(Predicate<String> isUp) {
      BitSet present = new BitSet();
      for (int i = 0; i < holders.size(); i++) {
        if (isUp.test(holders.get(i))) {
          present.set(parts.isEmpty() ? 0 : parts.byteAt(i));
        }
      }
      return present.cardinality() >= partsNeeded;
    }
  }

  /** Returns how many there are. */
  static int forEach(
      Configuration conf, RollMember nameNode, DatanodeID node, Consumer<Placement> action)
      throws IOException {
    Configuration own = NameServices.patient(conf, CALL_MILLIS);
    own.setInt("ipc.maximum.response.length", Integer.MAX_VALUE);
    RPC.setProtocolEngine(own, Wire.class, ProtobufRpcEngine2.class);
    UnknownFieldSet request =
        UnknownFieldSet.newBuilder()
            .addField(
                1,
                Field.newBuilder()
                    .addLengthDelimited(PBHelperClient.convert(node).toByteString())
                    .build())
            // The most bytes in all, and the least of one block.
            .addField(2, Field.newBuilder().addVarint(Long.MAX_VALUE).build())
            .addField(3, Field.newBuilder().addVarint(0).build())
            .build();
    Wire wire = RPC.getProxy(Wire.class, 1, NetUtils.createSocketAddr(nameNode.address), own);
    try {
      Empty answer = wire.getBlocks(null, Empty.newBuilder().setUnknownFields(request).build());
      List<ByteString> blocks =
          UnknownFieldSet.parseFrom(
                  answer.getUnknownFields().getField(1).getLengthDelimitedList().get(0))
              .getField(1)
              .getLengthDelimitedList();
      for (ByteString block : blocks) {
        action.accept(new Placement(UnknownFieldSet.parseFrom(block)));
      }
      return blocks.size();
    } catch (ServiceException e) {
      throw ProtobufHelper.getRemoteException(e);
    } finally {
      RPC.stopProxy(wire);
    }
  }
}
