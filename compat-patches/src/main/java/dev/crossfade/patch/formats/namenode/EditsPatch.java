package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.NAMESYSTEM;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.ZONES;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.replayed;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.request;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.storage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3 logs some edits, under the old layout version, that stop a Hadoop 2 NameNode which
 * replays them. Now each is logged in a form that Hadoop 2 reads, or else refused.
 */
final class EditsPatch extends Patch {
  private static final String READ = "readFields(DataInputStream,int)";

  EditsPatch() {
    super(
        Declaration.format("edits"),
        request(NAMESYSTEM, "addCachePool(CachePoolInfo,boolean)", AddPool.class),
        request(NAMESYSTEM, "modifyCachePool(CachePoolInfo,boolean)", ModifyPool.class),
        request("FSEditLog", "logAddCachePool(CachePoolInfo,boolean)", LogPool.class),
        replayed(ZONES, "checkMoveValidity(INodesInPath,INodesInPath)", MoveZone.class),
        replayed("snapshot.SnapshotManager", "getMaxSnapshotID()", SnapshotIds.class),
        snapshotTime("FSEditLogOp$CreateSnapshotOp"),
        snapshotTime("FSEditLogOp$RenameSnapshotOp"),
        snapshotTime("FSEditLogOp$DeleteSnapshotOp"));
  }

  private static Change snapshotTime(String edit) {
    return storage(edit, READ, SnapshotTime.class)
        .when(NameNodeChanges.FEATURES, "SNAPSHOT_MODIFICATION_TIME");
  }

  /** A pool has had a default replication since 2.8. */
  static final class ModifyPool {
    @Advice.OnMethodEnter
    static void enter(@Advice.This FSNamesystem namesystem, @Advice.Argument(0) CachePoolInfo pool)
        throws IOException {
      check(pool, namesystem);
    }

    static void check(CachePoolInfo pool, FSNamesystem namesystem) throws IOException {
      if (pool.getDefaultReplication() != null && LegacyLayout.isWrittenFor27By(namesystem)) {
        throw LegacyLayout.refusalFor27("A cache pool's default replication");
      }
    }
  }

  static final class AddPool {
    @Advice.OnMethodEnter
    static void enter(@Advice.This FSNamesystem namesystem, @Advice.Argument(0) CachePoolInfo pool)
        throws IOException {
      if (!LogPool.hasUsualReplication(pool)) {
        ModifyPool.check(pool, namesystem);
      }
    }
  }

  /** Hadoop 3 logs that field for every new pool. Where it is absent, it has this same value. */
  static final class LogPool {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("storage") NNStorage storage, @Advice.Argument(0) CachePoolInfo pool) {
      if (storage.getLayoutVersion() == LegacyLayout.VERSION && hasUsualReplication(pool)) {
        pool.setDefaultReplication(null);
      }
    }

    static boolean hasUsualReplication(CachePoolInfo pool) {
      return Objects.equals(pool.getDefaultReplication(), CachePoolInfo.DEFAULT_REPLICATION_NUM);
    }
  }

  static final class MoveZone {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("dir") FSDirectory tree,
        @Advice.FieldValue("encryptionZones") @Nullable Map<Long, ?> zones,
        @Advice.Argument(0) INodesInPath from,
        @Advice.Argument(1) INodesInPath to)
        throws IOException {
      if (zones != null
          && !EncryptionZoneMoves.mayMoveOn27(from, to, zones)
          && LegacyLayout.isWrittenFor27By(LegacyLayout.namesystemOf(tree))
          && LegacyLayout.isBeingLoggedBy(tree)) {
        throw LegacyLayout.refusalFor27(
            "Moving a nested encryption zone, or moving anything onto a zone's root,");
      }
    }
  }

  /** The old edit has no time. Hadoop 3 then dates the snapshot 1970, and Hadoop 2 the present. */
  static final class SnapshotTime {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(1) int layout,
        @Advice.FieldValue(value = "mtime", readOnly = false) long time) {
      if (layout == LegacyLayout.VERSION) {
        time = System.currentTimeMillis();
      }
    }
  }

  /** Hadoop 2 stops at 2^24 - 1 snapshots ever taken, also in a replay. */
  static final class SnapshotIds {
    private static final int MAX_ID = (1 << 24) - 1;

    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("fsdir") FSDirectory tree,
        @Advice.FieldValue("snapshotCounter") int next,
        @Advice.Return(readOnly = false) int max)
        throws IOException {
      if (next == MAX_ID && LegacyLayout.isBeingLoggedBy(tree)) {
        max = MAX_ID;
      }
    }
  }
}
