package dev.crossfade.patch.formats.namenode;

import java.util.Map;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;

/** 2.7's rule for moves among encryption zones, which it applies again when it replays an edit. */
final class EncryptionZoneMoves {
  private static final long NO_ZONE = -1;

  private EncryptionZoneMoves() {}

  /** 2.7 counts the root of a zone as inside it. Later releases look only at the parents. */
  static boolean mayMoveOn27(INodesInPath from, INodesInPath to, Map<Long, ?> zones) {
    long source = zoneOf(from, zones);
    long target = zoneOf(to, zones);
    return source == target || (target == NO_ZONE && source == from.getLastINode().getId());
  }

  private static long zoneOf(INodesInPath path, Map<Long, ?> zones) {
    for (int i = path.length() - 1; i >= 0; i--) {
      INode inode = path.getINode(i);
      if (inode != null && zones.containsKey(inode.getId())) {
        return inode.getId();
      }
    }
    return NO_ZONE;
  }
}
