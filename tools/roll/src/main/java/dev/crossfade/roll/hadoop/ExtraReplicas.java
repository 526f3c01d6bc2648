package dev.crossfade.roll.hadoop;

import dev.crossfade.cluster.blocks.BlockReplicas;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin;
import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;

/** Gives files with replication 1 a second replica, and takes it away again. */
final class ExtraReplicas {
  static final String UNDO_SUBJECT = "replication ";

  private final NameServices hdfs;

  ExtraReplicas(NameServices hdfs) {
    this.hdfs = hdfs;
  }

  /** A file that only a snapshot has cannot be changed, and is left alone. */
  void add(RollMember nameNode, long fileId, ClusterAdmin.UndoLog undoLog) throws IOException {
    DFSClient files = hdfs.client(nameNode).getClient();
    if (hasReplication(files, fileId, 1)) {
      undoLog.record(UNDO_SUBJECT + fileId + " " + nameNode.group, "1");
      setReplication(files, fileId, (short) 2);
    }
  }

  /** Leaves a file alone if it is gone, or its owner has changed its replication since. */
  void revert(String subject, String formerValue) throws IOException {
    String[] words = subject.split(" ", 3);
    long fileId = Long.parseLong(words[1]);
    DFSClient files = hdfs.client(hdfs.active(words[2])).getClient();
    if (hasReplication(files, fileId, 2)) {
      setReplication(files, fileId, Short.parseShort(formerValue));
    }
  }

  private static boolean hasReplication(DFSClient files, long fileId, int replication)
      throws IOException {
    try {
      // The id of a file that lives on in a snapshot leads to whatever has its name now.
      HdfsFileStatus file = files.getFileInfo(BlockReplicas.pathOf(fileId));
      return file != null && file.getFileId() == fileId && file.getReplication() == replication;
    } catch (FileNotFoundException deleted) {
      return false;
    }
  }

  private static void setReplication(DFSClient files, long fileId, short replication)
      throws IOException {
    try {
      files.setReplication(BlockReplicas.pathOf(fileId), replication);
    } catch (FileNotFoundException deleted) {
      // It needs no replica any more.
    }
  }
}
