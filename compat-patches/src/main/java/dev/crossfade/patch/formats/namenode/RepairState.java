package dev.crossfade.patch.formats.namenode;

import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.jspecify.annotations.Nullable;

/**
 * How far a NameNode's repair has come. Each patched class has its own copy of a field, so they
 * share this through the storage's configuration. These are not settings.
 */
final class RepairState {
  /** Stands for a transaction of the replay that is under way. */
  static final long IN_THIS_REPLAY = Long.MAX_VALUE;

  private static final String CHECKPOINT = "crossfade.internal.checkpoint-needed-from";
  private static final String OBSTACLE = "crossfade.internal.repair-obstacle";

  private RepairState() {}

  static Configuration confOf(NNStorage storage) throws IOException {
    return (Configuration) PrivateMembers.fieldOf(storage, "conf");
  }

  /** Hadoop 2 can start only from an image of this transaction, or of a later one. */
  static long checkpointNeededFrom(NNStorage storage) throws IOException {
    return confOf(storage).getLong(CHECKPOINT, Long.MIN_VALUE);
  }

  static void needCheckpointFrom(NNStorage storage, long transaction) throws IOException {
    confOf(storage).setLong(CHECKPOINT, transaction);
  }

  static boolean needsCheckpoint(NNStorage storage) throws IOException {
    return storage.getMostRecentCheckpointTxId() < checkpointNeededFrom(storage);
  }

  /** Whether a checkpoint is all that the repair still needs. */
  static boolean awaitsCheckpoint(NNStorage storage) throws IOException {
    return storage.getLayoutVersion() == LegacyLayout.VERSION
        && needsCheckpoint(storage)
        && obstacleIn(storage) == null;
  }

  /** What keeps the namespace from Hadoop 2's formats. */
  static @Nullable String obstacleIn(NNStorage storage) throws IOException {
    // Raw, as a path may look like one of the configuration's variables.
    return confOf(storage).getRaw(OBSTACLE);
  }

  static void setObstacle(NNStorage storage, @Nullable String obstacle) throws IOException {
    if (obstacle == null) {
      confOf(storage).unset(OBSTACLE);
    } else {
      confOf(storage).set(OBSTACLE, obstacle);
    }
  }
}
