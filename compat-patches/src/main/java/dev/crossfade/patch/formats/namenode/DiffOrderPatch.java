package dev.crossfade.patch.formats.namenode;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Reroute;
import java.util.Iterator;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.INodeMap;
import org.apache.hadoop.hdfs.server.namenode.INodeWithAdditionalFields;
import org.apache.hadoop.thirdparty.com.google.common.collect.Iterators;

/**
 * Hadoop 2 learns of a deleted file's blocks when it loads its directory's diffs. If the file's own
 * diffs come first in the image, it makes each block twice, and takes the two for different blocks.
 *
 * <p>Now an image has the diffs of all directories first.
 */
final class DiffOrderPatch extends Patch {
  DiffOrderPatch() {
    super(
        Declaration.format("diff-order"),
        Reroute.of(
                NameNodeChanges.PACKAGE + "snapshot.FSImageFormatPBSnapshot$Saver",
                "org/apache/hadoop/hdfs/server/namenode/INodeMap.getMapIterator(",
                Order.class)
            .in(ProcessType.NAME_NODE, ProcessType.OTHER_DAEMON)
            .when(NameNodeChanges.FEATURES, "ERASURE_CODING"));
  }

  static final class Order {
    static Iterator<INodeWithAdditionalFields> getMapIterator(INodeMap inodes) {
      return Iterators.concat(
          Iterators.filter(inodes.getMapIterator(), INodeDirectory.class),
          Iterators.filter(inodes.getMapIterator(), INodeFile.class));
    }
  }
}
