package dev.crossfade.cluster.rpc;

import java.util.BitSet;
import java.util.function.Predicate;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.BlockWithLocationsProto;

/** A block, or a group of erasure-coded ones, and the DataNodes that hold it. */
public final class BlockReplicas {
  private final BlockWithLocationsProto block;

  BlockReplicas(BlockWithLocationsProto block) {
    this.block = block;
  }

  public long id() {
    return block.getBlock().getBlockId();
  }

  /** Whether the DataNodes with these UUIDs hold enough of it. */
  public boolean isReadableFrom(Predicate<String> isUp) {
    BitSet parts = new BitSet();
    for (int i = 0; i < block.getDatanodeUuidsCount(); i++) {
      if (isUp.test(block.getDatanodeUuids(i))) {
        parts.set(block.getIndices().isEmpty() ? 0 : block.getIndices().byteAt(i));
      }
    }
    return parts.cardinality() >= partsNeeded();
  }

  /** A short group has fewer data blocks than its policy allows. */
  private long partsNeeded() {
    if (!block.hasIndices()) {
      return 1;
    }
    long cell = block.getCellSize();
    return Math.min(block.getDataBlockNum(), (block.getBlock().getNumBytes() + cell - 1) / cell);
  }
}
