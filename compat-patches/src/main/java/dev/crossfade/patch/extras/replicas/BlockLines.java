package dev.crossfade.patch.extras.replicas;

import java.io.IOException;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo.AdminStates;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockManager;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeDescriptor;
import org.apache.hadoop.hdfs.server.blockmanagement.DatanodeStorageInfo;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.protocol.DatanodeStorage;
import org.jspecify.annotations.Nullable;

/**
 * Describes a block of a stopping DataNode, unless the staying ones plainly keep it readable. The
 * roll judges the rest. Each replica that is not corrupt is a word at the end of the line:
 *
 * <pre>block ID FILE_ID IS_OPEN IS_STRIPED REPLICATION_OR_PARTS_NEEDED UUID/PART/IS_LIVE...</pre>
 */
final class BlockLines {
  private BlockLines() {}

  /** The caller holds the lock. */
  static void addIfAtRisk(
      Block block,
      FSNamesystem namesystem,
      Set<String> stopping,
      Set<String> staying,
      StringBuilder lines)
      throws IOException {
    BlockManager manager = namesystem.getBlockManager();
    Collection<DatanodeDescriptor> corrupt = manager.getCorruptReplicas(block);
    boolean isAffected = false;
    int replicas = 0;
    int spares = 0;
    long allParts = 0;
    long spareParts = 0;
    for (DatanodeStorageInfo storage : storagesOf(block, manager)) {
      DatanodeDescriptor node = storage.getDatanodeDescriptor();
      long part = 1L << partOf(block, storage, replicas++);
      allParts |= part;
      if (!staying.contains(node.getDatanodeUuid())) {
        isAffected |= stopping.contains(node.getDatanodeUuid());
      } else if (!isIn(corrupt, node) && isLive(block, storage, manager)) {
        spares++;
        spareParts |= part;
      }
    }
    if (!isAffected) {
      return;
    }

    // HDFS may delete any of the replicas that a block has too many.
    int wanted = wantedOf(block, namesystem);
    boolean isSafe =
        isStriped(block)
            ? Long.bitCount(spareParts) - (replicas - Long.bitCount(allParts)) >= wanted
            : spares > Math.max(0, replicas - wanted);
    INode file = isSafe ? null : fileOf(block, namesystem);
    if (file != null) {
      lines.append("block ").append(block.getBlockId()).append(' ').append(file.getId());
      lines.append(' ').append(isOpen(block)).append(' ').append(isStriped(block));
      lines.append(' ').append(wanted);
      addReplicas(block, manager, lines);
      lines.append('\n');
    }
  }

  private static void addReplicas(Block block, BlockManager manager, StringBuilder line)
      throws IOException {
    int position = 0;
    for (DatanodeStorageInfo storage : storagesOf(block, manager)) {
      DatanodeDescriptor node = storage.getDatanodeDescriptor();
      int part = partOf(block, storage, position++);
      if (!isIn(manager.getCorruptReplicas(block), node)) {
        line.append(' ').append(node.getDatanodeUuid()).append('/').append(part);
        line.append('/').append(isLive(block, storage, manager));
      }
    }
  }

  private static boolean isIn(@Nullable Collection<?> all, Object one) {
    return all != null && all.contains(one);
  }

  static boolean isOpen(Block block) throws IOException {
    return !(Boolean) Members.get(block, "isComplete");
  }

  private static boolean isStriped(Block block) throws IOException {
    return Members.has(block, "isStriped") && (Boolean) Members.get(block, "isStriped");
  }

  /** Those that a reader is sent to, which for an open block are its pipeline. */
  private static Iterable<DatanodeStorageInfo> storagesOf(Block block, BlockManager manager)
      throws IOException {
    return isOpen(block)
        ? Arrays.asList(
            (DatanodeStorageInfo[]) Members.get(pipelineOf(block), "getExpectedStorageLocations"))
        : manager.getStorages(block);
  }

  private static Object pipelineOf(Block open) throws IOException {
    String feature = "getUnderConstructionFeature";
    return Members.has(open, feature) ? Members.get(open, feature) : open;
  }

  /** Which block of its group the storage has. A replicated block has only the part 0. */
  private static int partOf(Block block, DatanodeStorageInfo storage, int position)
      throws IOException {
    if (!isStriped(block)) {
      return 0;
    }
    return isOpen(block)
        ? ((byte[]) Members.get(pipelineOf(block), "getBlockIndices"))[position]
        : (Byte) Members.get(block, "getStorageBlockIndex", storage, null);
  }

  /** As Hadoop counts, but a DataNode that has restarted must first confirm what it has. */
  private static boolean isLive(Block block, DatanodeStorageInfo storage, BlockManager manager)
      throws IOException {
    DatanodeDescriptor node = storage.getDatanodeDescriptor();
    return node.getAdminState() == AdminStates.NORMAL
        && storage.getBlockReportCount() > 0
        && Members.get(storage, "getState") == DatanodeStorage.State.NORMAL
        && !isExcess(block, node, manager);
  }

  private static boolean isExcess(Block block, DatanodeDescriptor node, BlockManager manager)
      throws IOException {
    if (!Members.has(manager, "excessReplicateMap")) {
      return (Boolean) Members.get(manager, "isExcess", node, block);
    }
    Map<?, ?> byNode = (Map<?, ?>) Members.get(manager, "excessReplicateMap");
    return isIn((Collection<?>) byNode.get(node.getDatanodeUuid()), block);
  }

  /** A block's replication, with that of its snapshots. Or how many parts a group needs. */
  private static int wantedOf(Block block, FSNamesystem namesystem) throws IOException {
    if (isStriped(block)) {
      return (Short) Members.get(block, "getRealDataBlockNum");
    }
    if (Members.has(block, "getReplication")) {
      return (Short) Members.get(block, "getReplication");
    }
    INode file = fileOf(block, namesystem);
    if (file == null) {
      return 0;
    }
    String getter = "getBlockReplication";
    return (Short)
        Members.get(file, Members.has(file, getter) ? getter : "getPreferredBlockReplication");
  }

  /** Null if it has been deleted. */
  private static @Nullable INode fileOf(Block block, FSNamesystem namesystem) throws IOException {
    return Members.has(block, "getBlockCollection")
        ? (INode) Members.call(block, "getBlockCollection")
        : namesystem.getFSDirectory().getInode((Long) Members.get(block, "getBlockCollectionId"));
  }
}
