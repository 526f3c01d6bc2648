package dev.crossfade.patch.interop.hdfs;

import java.io.ByteArrayOutputStream;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.DatanodeIDProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.DatanodeInfoProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.LocatedBlockProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.LocatedBlocksProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.StorageTypeProto;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.thirdparty.protobuf.ByteString;

/**
 * An answer that fails an old reader and serves a new one, since their requests are the same.
 *
 * <p>It is one more location, whose address is a sentence and whose index lies outside every group.
 * A striped reader skips it. An old reader tries the locations in order, and quotes the address
 * that it cannot parse. Only the first part of a group has the group's id, so that location, which
 * would give it wrong bytes, goes behind the notice.
 */
final class StripedNotice {
  /** With no slash, which a node's name must not have. */
  private static final String TEXT =
      "This file uses erasure coding, which a Hadoop 2 client cannot read."
          + " Use a Hadoop 3 client or runtime, or have one copy the file to a"
          + " replicated directory";

  private static final byte NO_PART = Byte.MAX_VALUE;

  /** A stream asks for ten blocks, and block sizes are whole mebibytes. */
  private static final long PREFETCH_UNIT = 10L << 20;

  private StripedNotice() {}

  static LocatedBlocksProto addTo(LocatedBlocksProto file, long lengthAskedFor) {
    // Who asks for just the file's length computes splits, and would see the notice as a host.
    if (lengthAskedFor == file.getFileLength() && lengthAskedFor % PREFETCH_UNIT != 0) {
      return file;
    }
    // The message for a built-in policy has only its id.
    int cellSize = PBHelperClient.convertErasureCodingPolicy(file.getEcPolicy()).getCellSize();
    LocatedBlocksProto.Builder result = file.toBuilder();
    for (int i = 0; i < file.getBlocksCount(); i++) {
      result.setBlocks(i, addTo(file.getBlocks(i), cellSize));
    }
    return result.build();
  }

  private static LocatedBlockProto addTo(LocatedBlockProto group, int cellSize) {
    if (!group.hasBlockIndices() || group.getLocsCount() == 0) {
      return group;
    }
    // The first part of a group that fits into one cell is all of its data, and right for anyone.
    boolean oneCell = group.getB().getNumBytes() <= cellSize;
    LocatedBlockProto.Builder result =
        group.toBuilder()
            .clearLocs()
            .clearIsCached()
            .clearStorageTypes()
            .clearStorageIDs()
            .clearBlockTokens();
    ByteArrayOutputStream parts = new ByteArrayOutputStream();
    copyLocations(group, oneCell, result, parts);
    result
        .addLocs(notice())
        .addIsCached(false)
        .addStorageTypes(StorageTypeProto.DISK)
        .addStorageIDs("")
        .addBlockTokens(group.getBlockToken());
    parts.write(NO_PART);
    copyLocations(group, !oneCell, result, parts);
    return result.setBlockIndices(ByteString.copyFrom(parts.toByteArray())).build();
  }

  private static void copyLocations(
      LocatedBlockProto from,
      boolean ofFirstPart,
      LocatedBlockProto.Builder to,
      ByteArrayOutputStream parts) {
    for (int i = 0; i < from.getLocsCount(); i++) {
      if (holdsFirstPart(from, from.getLocs(i).getId().getDatanodeUuid()) == ofFirstPart) {
        to.addLocs(from.getLocs(i))
            .addIsCached(from.getIsCached(i))
            .addStorageTypes(from.getStorageTypes(i))
            .addStorageIDs(from.getStorageIDs(i))
            .addBlockTokens(from.getBlockTokens(i));
        parts.write(from.getBlockIndices().byteAt(i));
      }
    }
  }

  private static boolean holdsFirstPart(LocatedBlockProto group, String dataNode) {
    for (int i = 0; i < group.getLocsCount(); i++) {
      if (group.getBlockIndices().byteAt(i) == 0
          && group.getLocs(i).getId().getDatanodeUuid().equals(dataNode)) {
        return true;
      }
    }
    return false;
  }

  private static DatanodeInfoProto notice() {
    return DatanodeInfoProto.newBuilder()
        .setId(
            DatanodeIDProto.newBuilder()
                .setIpAddr(TEXT)
                .setHostName(TEXT)
                .setDatanodeUuid("crossfade-notice")
                .setXferPort(0)
                .setInfoPort(0)
                .setIpcPort(0))
        .setLocation("/default-rack")
        .build();
  }
}
