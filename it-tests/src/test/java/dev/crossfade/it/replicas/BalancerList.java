package dev.crossfade.it.replicas;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;
import javax.net.SocketFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.BlockWithLocationsProto;
import org.apache.hadoop.hdfs.protocol.proto.NamenodeProtocolProtos.GetBlocksRequestProto;
import org.apache.hadoop.hdfs.protocolPB.NamenodeProtocolPB;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.ipc.ProtobufRpcEngine2;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.thirdparty.protobuf.ServiceException;

/** The obvious check, by the Balancer's {@code getBlocks}, with which the roll's is compared. */
public final class BalancerList {
  private BalancerList() {}

  /** Whether each block that the NameNode lists for this node has enough other locations. */
  public static boolean clears(Configuration site, String nameNode, DatanodeID node)
      throws IOException {
    return blocksOn(site, nameNode, node).stream()
        .allMatch(block -> isReadableWithout(node.getDatanodeUuid(), block));
  }

  private static List<BlockWithLocationsProto> blocksOn(
      Configuration site, String nameNode, DatanodeID node) throws IOException {
    Configuration conf = new Configuration(site);
    conf.setInt("ipc.maximum.response.length", Integer.MAX_VALUE);
    RPC.setProtocolEngine(conf, NamenodeProtocolPB.class, ProtobufRpcEngine2.class);
    // Clients with the same socket factory share their settings.
    NamenodeProtocolPB server =
        RPC.getProxy(
            NamenodeProtocolPB.class,
            1,
            NetUtils.createSocketAddr(nameNode),
            conf,
            SocketFactory.getDefault());
    GetBlocksRequestProto request =
        GetBlocksRequestProto.newBuilder()
            .setDatanode(PBHelperClient.convert(node))
            .setSize(Long.MAX_VALUE)
            .setMinBlockSize(0)
            .build();
    try {
      return server.getBlocks(null, request).getBlocks().getBlocksList();
    } catch (ServiceException e) {
      throw new IOException(e);
    } finally {
      RPC.stopProxy(server);
    }
  }

  private static boolean isReadableWithout(String uuid, BlockWithLocationsProto block) {
    BitSet parts = new BitSet();
    for (int i = 0; i < block.getDatanodeUuidsCount(); i++) {
      if (!block.getDatanodeUuids(i).equals(uuid)) {
        parts.set(block.hasIndices() ? block.getIndices().byteAt(i) : 0);
      }
    }
    return parts.cardinality() >= (block.hasIndices() ? block.getDataBlockNum() : 1);
  }
}
