package dev.crossfade.it.hdfs.history;

import java.io.IOException;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;

/** Makes the calls that a client's output stream makes. */
final class OpenFile {
  static final int BLOCK_SIZE = 4;
  static final String WRITER = "writer";

  private final Session session;
  private final PlayedDataNode dataNode;
  private final String path;
  private final long id;
  private ExtendedBlock last;
  private boolean lastIsOpen;

  OpenFile(Session session, PlayedDataNode dataNode, String path, Object status)
      throws IOException {
    this.session = session;
    this.dataNode = dataNode;
    this.path = path;
    this.id = AnyRelease.call(status, "getFileId");
  }

  /** After an append. Only a block that goes on has locations. */
  void continueAfter(LocatedBlock block, boolean newBlock) throws IOException {
    if (block != null) {
      last = copyOf(block);
      lastIsOpen = !newBlock;
      updatePipeline();
    }
  }

  void write(String bytes) throws IOException {
    // A stream that has lost its lease cannot write, as recovery stops it at the DataNode.
    session.call("fsync", path, id, WRITER, -1L);
    for (char next : bytes.toCharArray()) {
      if (!lastIsOpen || last.getNumBytes() == BLOCK_SIZE) {
        last = addBlock();
        lastIsOpen = true;
      }
      dataNode.append(last, String.valueOf(next));
    }
  }

  private ExtendedBlock addBlock() throws IOException {
    finishBlock();
    return copyOf(session.call("addBlock", path, WRITER, last, null, id, null, null));
  }

  void fsync() throws IOException {
    session.call("fsync", path, id, WRITER, lastIsOpen ? last.getNumBytes() : -1L);
  }

  void abandonBlock() throws IOException {
    session.call("fsync", path, id, WRITER, -1L);
    session.call("abandonBlock", addBlock(), id, path, WRITER);
  }

  void updatePipeline() throws IOException {
    if (lastIsOpen) {
      Object nodes = session.call("getDatanodeReport", DatanodeReportType.LIVE);
      session.call(
          "getAdditionalDatanode",
          path,
          id,
          last,
          nodes,
          PlayedDataNode.STORAGE_IDS,
          null,
          1,
          WRITER);
      ExtendedBlock next = copyOf(session.call("updateBlockForPipeline", last, WRITER));
      next.setNumBytes(last.getNumBytes());
      session.call(
          "updatePipeline", WRITER, last, next, dataNode.ids(), PlayedDataNode.STORAGE_IDS);
      last = next;
      dataNode.append(last, "");
    }
  }

  void complete() throws IOException {
    session.call("fsync", path, id, WRITER, -1L);
    finishBlock();
    session.call("complete", path, WRITER, last, id);
  }

  private void finishBlock() throws IOException {
    if (lastIsOpen) {
      dataNode.finish(last);
      lastIsOpen = false;
    }
  }

  /** With no RPC between, the answer holds the NameNode's own object. */
  private static ExtendedBlock copyOf(LocatedBlock block) {
    return new ExtendedBlock(
        block.getBlock().getBlockPoolId(), new Block(block.getBlock().getLocalBlock()));
  }
}
