package dev.crossfade.it.replicas;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.crypto.CryptoProtocolVersion;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.permission.FsCreateModes;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.io.EnumSetWritable;

/** Makes a client's calls to write a file of one block, or one group, to chosen DataNodes. */
final class SimulatedWriter {
  /** More than any {@code getBlocks} hides. */
  static final long LARGE = 20L << 20;

  private static final String CLIENT = "simulated";

  private final ClientProtocol nameNode;
  private final String path;
  private final long fileId;
  private final List<SimulatedDataNode> pipeline;
  private final LocatedBlock located;

  /** Leaves the block open. */
  SimulatedWriter(SimulatedHdfs hdfs, String path, SimulatedDataNode... pipeline)
      throws IOException {
    this.nameNode = hdfs.files().getClient().getNamenode();
    this.path = path;
    this.pipeline = List.of(pipeline);
    fileId =
        nameNode
            .create(
                path,
                FsCreateModes.applyUMask(FsPermission.getFileDefault(), new FsPermission("022")),
                CLIENT,
                new EnumSetWritable<>(EnumSet.of(CreateFlag.CREATE)),
                true,
                (short) pipeline.length,
                128L << 20,
                CryptoProtocolVersion.supported(),
                null,
                null)
            .getFileId();
    List<SimulatedDataNode> others = new ArrayList<>(hdfs.dataNodes());
    others.removeAll(this.pipeline);
    DatanodeInfo[] excluded =
        others.stream().map(SimulatedDataNode::info).toArray(DatanodeInfo[]::new);
    located = nameNode.addBlock(path, CLIENT, null, excluded, fileId, null, null);
  }

  /** The nth node of the pipeline gets the nth part of a group. */
  SimulatedWriter close(long bytes) throws IOException {
    located.getBlock().setNumBytes(bytes);
    for (int i = 0; i < pipeline.size(); i++) {
      if (!located.isStriped()) {
        pipeline.get(i).received(0, block());
      } else if (i != 1 || bytes == LARGE) {
        // XOR-2-1: a small file has no second data block.
        Block part = block();
        part.set(part.getBlockId() + i, bytes == LARGE ? LARGE / 2 : bytes, stamp());
        pipeline.get(i).received(0, part);
      }
    }
    await().until(() -> nameNode.complete(path, CLIENT, located.getBlock(), fileId));
    int holders = located.isStriped() && bytes != LARGE ? pipeline.size() - 1 : pipeline.size();
    await().until(() -> locations() == holders);
    return this;
  }

  private long stamp() {
    return located.getBlock().getGenerationStamp();
  }

  Block block() {
    return new Block(located.getBlock().getLocalBlock());
  }

  /** As a reader does after a checksum error. */
  void reportCorrupt(SimulatedDataNode node) throws IOException {
    ExtendedBlock bad = new ExtendedBlock(located.getBlock().getBlockPoolId(), block());
    bad.getLocalBlock()
        .setBlockId(bad.getBlockId() + (located.isStriped() ? pipeline.indexOf(node) : 0));
    nameNode.reportBadBlocks(
        new LocatedBlock[] {new LocatedBlock(bad, new DatanodeInfo[] {node.info()})});
  }

  /** Not counting the agent's notice to old clients, which has no port. */
  private long locations() throws IOException {
    return Stream.of(nameNode.getBlockLocations(path, 0, 1).get(0).getLocations())
        .filter(node -> node.getXferPort() > 0)
        .count();
  }
}
