package dev.crossfade.it.hdfs.history;

import static dev.crossfade.it.hdfs.history.AnyRelease.call;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.BlockListAsLongs;
import org.apache.hadoop.hdfs.protocol.DatanodeID;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.security.token.block.ExportedBlockKeys;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.ReplicaState;
import org.apache.hadoop.hdfs.server.common.StorageInfo;
import org.apache.hadoop.hdfs.server.datanode.FinalizedReplica;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.server.protocol.BlockCommand;
import org.apache.hadoop.hdfs.server.protocol.BlockRecoveryCommand;
import org.apache.hadoop.hdfs.server.protocol.BlockRecoveryCommand.RecoveringBlock;
import org.apache.hadoop.hdfs.server.protocol.DatanodeCommand;
import org.apache.hadoop.hdfs.server.protocol.DatanodeProtocol;
import org.apache.hadoop.hdfs.server.protocol.DatanodeRegistration;
import org.apache.hadoop.hdfs.server.protocol.DatanodeStorage;
import org.apache.hadoop.hdfs.server.protocol.HeartbeatResponse;
import org.apache.hadoop.hdfs.server.protocol.NamenodeProtocols;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;
import org.apache.hadoop.hdfs.server.protocol.ReceivedDeletedBlockInfo;
import org.apache.hadoop.hdfs.server.protocol.ReceivedDeletedBlockInfo.BlockStatus;
import org.apache.hadoop.hdfs.server.protocol.StorageBlockReport;
import org.apache.hadoop.hdfs.server.protocol.StorageReceivedDeletedBlocks;
import org.apache.hadoop.hdfs.server.protocol.StorageReport;

/** A DataNode that keeps its replicas as text, and speaks the real protocol. */
final class PlayedDataNode {
  static final String[] STORAGE_IDS = {"disk"};
  private static final DatanodeStorage DISK = new DatanodeStorage(STORAGE_IDS[0]);
  private static final long ROOM = 1L << 40;
  private static final Object NO_SLOW_PEERS = noSlow("Peer");
  private static final Object NO_SLOW_DISKS = noSlow("Disk");

  record Replica(long stamp, String bytes, boolean finalized) {}

  private final NamenodeProtocols nameNode;
  private final Object blockManager;
  private final Map<Long, Replica> replicas;
  private final String pool;
  private final DatanodeRegistration self;

  /** Registers, and reports these replicas, which it then changes in place. */
  PlayedDataNode(NameNode nameNode, Map<Long, Replica> replicas) throws IOException {
    this.nameNode = nameNode.getRpcServer();
    this.blockManager = nameNode.getNamesystem().getBlockManager();
    this.replicas = replicas;
    NamespaceInfo namespace = this.nameNode.versionRequest();
    pool = namespace.getBlockPoolID();
    self =
        this.nameNode.registerDatanode(
            new DatanodeRegistration(
                new DatanodeID("127.0.0.1", "localhost", "played", 1, 2, 3, 4),
                new StorageInfo(namespace),
                new ExportedBlockKeys(),
                namespace.getSoftwareVersion()));
    heartbeat();
    reportAll();
  }

  private void reportAll() throws IOException {
    BlockListAsLongs.Builder report = BlockListAsLongs.builder();
    replicas.forEach(
        (id, replica) ->
            report.add(
                new FinalizedReplica(blockOf(id), null, null) {
                  @Override
                  public ReplicaState getState() {
                    return replica.finalized() ? ReplicaState.FINALIZED : ReplicaState.RBW;
                  }
                }));
    nameNode.blockReport(
        self, pool, new StorageBlockReport[] {new StorageBlockReport(DISK, report.build())}, null);
  }

  /** Does what the NameNode asks, and erases at once each replica that it has forgotten. */
  void heartbeat() throws IOException {
    StorageReport[] disks = {AnyRelease.create(StorageReport.class, DISK, false, ROOM, 0, ROOM, 0)};
    HeartbeatResponse response =
        call(
            nameNode,
            "sendHeartbeat",
            self,
            disks,
            0,
            0,
            0,
            0,
            0,
            null,
            false,
            NO_SLOW_PEERS,
            NO_SLOW_DISKS);
    for (DatanodeCommand command : response.getCommands()) {
      if (command instanceof BlockRecoveryCommand recovery) {
        for (RecoveringBlock block : recovery.getRecoveringBlocks()) {
          recover(block);
        }
      } else if (command.getAction() == DatanodeProtocol.DNA_INVALIDATE) {
        for (Block block : ((BlockCommand) command).getBlocks()) {
          replicas.remove(block.getBlockId());
        }
      }
    }
    for (long id : replicas.keySet().toArray(Long[]::new)) {
      Object stored = call(blockManager, "getStoredBlock", new Block(id));
      if (stored == null
          || (AnyRelease.has(stored, "delete") && (boolean) call(stored, "isDeleted"))) {
        replicas.remove(id);
      }
    }
  }

  private static Object noSlow(String kind) {
    try {
      return Class.forName(DatanodeProtocol.class.getPackageName() + ".Slow" + kind + "Reports")
          .getField("EMPTY_REPORT")
          .get(null);
    } catch (ReflectiveOperationException notIn27) {
      return null;
    }
  }

  private void recover(RecoveringBlock request) {
    ExtendedBlock old = new ExtendedBlock(pool, new Block(request.getBlock().getLocalBlock()));
    Block truncated = request.getNewBlock();
    long stamp = request.getNewGenerationStamp();
    String bytes = bytesOf(old);
    try {
      if (bytes.isEmpty()) {
        nameNode.commitBlockSynchronization(old, stamp, 0, true, true, new DatanodeID[0], null);
        return;
      }
      long id = truncated == null ? old.getBlockId() : truncated.getBlockId();
      bytes = truncated == null ? bytes : bytes.substring(0, (int) truncated.getNumBytes());
      replicas.put(id, new Replica(stamp, bytes, true));
      nameNode.commitBlockSynchronization(
          old, stamp, bytes.length(), true, false, ids(), STORAGE_IDS);
      reportReceived(id);
    } catch (IOException e) {
      // As when the file was deleted meanwhile. A DataNode only logs that.
      System.err.println("Recovery failed: " + e);
    }
  }

  DatanodeID[] ids() {
    return new DatanodeID[] {self};
  }

  Replica replicaOf(ExtendedBlock block) {
    return replicas.get(block.getBlockId());
  }

  private String bytesOf(ExtendedBlock block) {
    return replicaOf(block) == null ? "" : replicaOf(block).bytes();
  }

  /** Opens the replica under the block's generation stamp, and sets the block's new length. */
  void append(ExtendedBlock block, String bytes) {
    Replica longer = new Replica(block.getGenerationStamp(), bytesOf(block) + bytes, false);
    replicas.put(block.getBlockId(), longer);
    block.setNumBytes(longer.bytes().length());
  }

  void finish(ExtendedBlock block) throws IOException {
    Replica open = replicaOf(block);
    if (open != null && !open.finalized()) {
      replicas.put(block.getBlockId(), new Replica(open.stamp(), open.bytes(), true));
      reportReceived(block.getBlockId());
    }
  }

  private void reportReceived(long id) throws IOException {
    ReceivedDeletedBlockInfo[] received = {
      new ReceivedDeletedBlockInfo(blockOf(id), BlockStatus.RECEIVED_BLOCK, null)
    };
    nameNode.blockReceivedAndDeleted(
        self,
        pool,
        new StorageReceivedDeletedBlocks[] {new StorageReceivedDeletedBlocks(DISK, received)});
    if (AnyRelease.has(blockManager, "flushBlockOps")) {
      call(blockManager, "flushBlockOps");
    }
  }

  private Block blockOf(long id) {
    return new Block(id, replicas.get(id).bytes().length(), replicas.get(id).stamp());
  }
}
