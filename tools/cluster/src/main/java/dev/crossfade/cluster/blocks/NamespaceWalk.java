package dev.crossfade.cluster.blocks;

import static java.util.stream.Collectors.toSet;

import dev.crossfade.cluster.blocks.BlockReplicas.Replica;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DirectoryListing;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.HdfsLocatedFileStatus;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.protocol.LocatedStripedBlock;
import org.apache.hadoop.hdfs.protocol.SnapshottableDirectoryStatus;
import org.jspecify.annotations.Nullable;

/**
 * Lists every directory and snapshot with the locations that a reader would get. On a stock
 * NameNode, no other call comes in short pieces and shows small, open and corrupt blocks as they
 * are. Unlike opening a file, it leaves the access time alone.
 */
final class NamespaceWalk implements BlockFinder {
  private final DFSClient client;
  private final Fsck fsck;

  NamespaceWalk(DFSClient client, Fsck fsck) {
    this.client = client;
    this.fsck = fsck;
  }

  private interface Visitor {
    void visit(BlockReplicas block) throws IOException;
  }

  @Override
  public void findAll(Outage outage, Consumer<BlockReplicas> threatened) throws IOException {
    // Only the superuser may ask, and only the superuser is shown all snapshots.
    long lastEdit = client.getNamenode().getCurrentEditLogTxid();
    boolean isInSafeMode = client.setSafeMode(SafeModeAction.SAFEMODE_GET, true);
    Visitor visitor =
        block -> {
          if (isInSafeMode && block.isLost() && !block.isOpen) {
            throw new IOException("it is in safe mode, and has no report of " + block + " yet");
          }
          judge(block, outage, threatened);
        };
    walkTree("/", false, visitor);
    if (client.getNamenode().getCurrentEditLogTxid() != lastEdit) {
      // A file may have moved into a directory that had been read.
      walkTree("/", false, visitor);
    }
    SnapshottableDirectoryStatus[] roots = client.getSnapshottableDirListing();
    for (int i = 0; roots != null && i < roots.length; i++) {
      String root = BlockReplicas.pathOf(roots[i].getDirStatus().getFileId());
      walkTree(root + "/.snapshot", true, visitor);
    }
  }

  @Override
  public void findAmong(
      List<BlockReplicas> blocks, Outage outage, Consumer<BlockReplicas> threatened)
      throws IOException {
    Set<Long> ids = blocks.stream().map(block -> block.id).collect(toSet());
    for (String path : blocks.stream().map(block -> block.path).collect(toSet())) {
      DirectoryListing file = list(path, HdfsFileStatus.EMPTY_NAME);
      if (file != null && file.getPartialListing().length == 1) {
        for (BlockReplicas block : blocksOf(file.getPartialListing()[0], path)) {
          if (ids.contains(block.id)) {
            judge(block, outage, threatened);
          }
        }
      }
    }
  }

  @Override
  public boolean seesExcessReplicas() {
    return false;
  }

  private void judge(BlockReplicas listed, Outage outage, Consumer<BlockReplicas> threatened)
      throws IOException {
    BlockReplicas block = listed;
    if (outage.threatens(block) && block.hasSurplus()) {
      block = block.withReplication(fsck.replicationOf(block).orElse(1));
    }
    if (outage.threatens(block)) {
      threatened.accept(block);
    }
  }

  /** It goes by inode ids, which follow a rename, except in snapshots, which do not change. */
  private void walkTree(String directory, boolean inSnapshot, Visitor visitor) throws IOException {
    DirectoryListing page = list(directory, HdfsFileStatus.EMPTY_NAME);
    while (page != null) {
      for (HdfsFileStatus entry : page.getPartialListing()) {
        String path =
            inSnapshot ? entry.getFullName(directory) : BlockReplicas.pathOf(entry.getFileId());
        if (entry.isDirectory()) {
          walkTree(path, inSnapshot, visitor);
        }
        for (BlockReplicas block : blocksOf(entry, path)) {
          visitor.visit(block);
        }
      }
      page = page.hasMore() ? list(directory, page.getLastName()) : null;
    }
  }

  /** Null if it has been deleted. */
  private @Nullable DirectoryListing list(String path, byte[] startAfter) throws IOException {
    try {
      return client.listPaths(path, startAfter, true);
    } catch (FileNotFoundException deleted) {
      return null;
    }
  }

  private static List<BlockReplicas> blocksOf(HdfsFileStatus file, String path) {
    List<BlockReplicas> blocks = new ArrayList<>();
    LocatedBlocks all =
        file instanceof HdfsLocatedFileStatus
            ? ((HdfsLocatedFileStatus) file).getLocatedBlocks()
            : null;
    if (all == null) {
      return blocks;
    }
    LocatedBlock open = all.isLastBlockComplete() ? null : all.getLastLocatedBlock();
    for (LocatedBlock block : all.getLocatedBlocks()) {
      if (open == null || !block.getBlock().equals(open.getBlock())) {
        blocks.add(replicasOf(block, false, file, path));
      }
    }
    if (open != null) {
      blocks.add(replicasOf(open, true, file, path));
    }
    return blocks;
  }

  private static BlockReplicas replicasOf(
      LocatedBlock block, boolean isOpen, HdfsFileStatus file, String path) {
    DatanodeInfo[] nodes = block.getLocations();
    // Corrupt replicas are listed, and not told apart, only if the live ones are too few. A group
    // may then still be readable, with the parts on nodes that are leaving.
    boolean mayBeReadable =
        !block.isCorrupt()
            || (block.isStriped() && !Arrays.stream(nodes).allMatch(DatanodeInfo::isInService));
    List<Replica> replicas = new ArrayList<>();
    for (int i = 0; mayBeReadable && i < nodes.length; i++) {
      replicas.add(
          new Replica(
              nodes[i].getDatanodeUuid(),
              block.isStriped() ? ((LocatedStripedBlock) block).getBlockIndices()[i] : 0,
              nodes[i].isInService() && !block.isCorrupt()));
    }
    return new BlockReplicas(
        block.getBlock().getBlockId(),
        file.getFileId(),
        path,
        isOpen,
        block.isStriped(),
        block.isStriped()
            ? partsNeeded(block, isOpen, file.getErasureCodingPolicy())
            : file.getReplication(),
        replicas);
  }

  /** A short group has fewer data blocks than its policy allows. */
  private static int partsNeeded(LocatedBlock group, boolean isOpen, ErasureCodingPolicy policy) {
    long cells = (group.getBlockSize() - 1) / policy.getCellSize() + 1;
    return (int) (isOpen ? policy.getNumDataUnits() : Math.min(policy.getNumDataUnits(), cells));
  }
}
