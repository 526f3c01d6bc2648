package dev.crossfade.it.replicas;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.RollMember;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.BlockListAsLongs;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.security.token.block.ExportedBlockKeys;
import org.apache.hadoop.hdfs.server.common.StorageInfo;
import org.apache.hadoop.hdfs.server.datanode.FinalizedReplica;
import org.apache.hadoop.hdfs.server.protocol.BlockReportContext;
import org.apache.hadoop.hdfs.server.protocol.DatanodeProtocol;
import org.apache.hadoop.hdfs.server.protocol.DatanodeRegistration;
import org.apache.hadoop.hdfs.server.protocol.DatanodeStorage;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;
import org.apache.hadoop.hdfs.server.protocol.ReceivedDeletedBlockInfo;
import org.apache.hadoop.hdfs.server.protocol.ReceivedDeletedBlockInfo.BlockStatus;
import org.apache.hadoop.hdfs.server.protocol.SlowDiskReports;
import org.apache.hadoop.hdfs.server.protocol.SlowPeerReports;
import org.apache.hadoop.hdfs.server.protocol.StorageBlockReport;
import org.apache.hadoop.hdfs.server.protocol.StorageReceivedDeletedBlocks;
import org.apache.hadoop.hdfs.server.protocol.StorageReport;

/** Tells a NameNode over RPC what a test says it has on its two disks. It obeys no command. */
public final class SimulatedDataNode implements Closeable {
  private static final long ROOM = 1L << 50;
  private static final AtomicLong REPORT_IDS = new AtomicLong();

  private final DatanodeProtocol nameNode;
  private final NamespaceInfo namespace;
  private final ServerSocket port = new ServerSocket(0, 0, InetAddress.getLoopbackAddress());
  private final String uuid = UUID.randomUUID().toString();
  private final List<DatanodeStorage> disks =
      List.of(new DatanodeStorage(uuid + "-0"), new DatanodeStorage(uuid + "-1"));
  private volatile DatanodeRegistration self;
  private volatile boolean isSilent;

  SimulatedDataNode(DatanodeProtocol nameNode) throws IOException {
    this.nameNode = nameNode;
    namespace = nameNode.versionRequest();
    register();
  }

  /** As after a restart. */
  void register() throws IOException {
    int at = port();
    DatanodeRegistration registration =
        nameNode.registerDatanode(
            new DatanodeRegistration(
                new DatanodeID("127.0.0.1", "localhost", uuid, at, at, at, at),
                new StorageInfo(namespace),
                new ExportedBlockKeys(),
                namespace.getSoftwareVersion()));
    registration.setNamespaceInfo(namespace);
    self = registration;
    heartbeat();
  }

  void heartbeat() throws IOException {
    if (!isSilent) {
      StorageReport[] room =
          disks.stream()
              .map(disk -> new StorageReport(disk, false, ROOM, 0, ROOM, 0, 0))
              .toArray(StorageReport[]::new);
      nameNode.sendHeartbeat(
          self,
          room,
          0,
          0,
          0,
          0,
          0,
          null,
          false,
          SlowPeerReports.EMPTY_REPORT,
          SlowDiskReports.EMPTY_REPORT);
    }
  }

  void setSilent(boolean silent) {
    isSilent = silent;
  }

  /** A full block report, with these on the first disk and nothing on the second. */
  public void report(Collection<Block> blocks) throws IOException {
    BlockListAsLongs.Builder list = BlockListAsLongs.builder();
    blocks.forEach(block -> list.add(new FinalizedReplica(block, null, null)));
    StorageBlockReport[] reports = {
      new StorageBlockReport(disks.get(0), list.build()),
      new StorageBlockReport(disks.get(1), BlockListAsLongs.EMPTY)
    };
    nameNode.blockReport(
        self,
        namespace.getBlockPoolID(),
        reports,
        new BlockReportContext(1, 0, REPORT_IDS.incrementAndGet(), 0));
  }

  /** A block that was on its other disk thereby moves. */
  void received(int disk, Block... blocks) throws IOException {
    tell(disk, BlockStatus.RECEIVED_BLOCK, blocks);
  }

  void deleted(Block... blocks) throws IOException {
    tell(0, BlockStatus.DELETED_BLOCK, blocks);
  }

  private void tell(int disk, BlockStatus status, Block... blocks) throws IOException {
    ReceivedDeletedBlockInfo[] changes =
        Stream.of(blocks)
            .map(block -> new ReceivedDeletedBlockInfo(block, status, null))
            .toArray(ReceivedDeletedBlockInfo[]::new);
    nameNode.blockReceivedAndDeleted(
        self,
        namespace.getBlockPoolID(),
        new StorageReceivedDeletedBlocks[] {
          new StorageReceivedDeletedBlocks(disks.get(disk), changes)
        });
  }

  int port() {
    return port.getLocalPort();
  }

  DatanodeInfo info() {
    return new DatanodeInfo.DatanodeInfoBuilder().setNodeID(self).build();
  }

  public RollMember member() {
    return new RollMember(Role.DATA_NODE, "", "localhost", "localhost:" + port(), uuid, "", "");
  }

  @Override
  public void close() throws IOException {
    port.close();
  }
}
