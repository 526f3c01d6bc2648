package dev.crossfade.patch.extras.datanode;

import static java.util.Objects.requireNonNull;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.common.Storage;
import org.apache.hadoop.hdfs.server.common.Storage.StorageDirectory;
import org.apache.hadoop.hdfs.server.datanode.BlockPoolSliceStorage;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * During a rolling upgrade, each heartbeat marks every disk. One that has failed makes that throw,
 * so the DataNode drops the NameNode's commands and sends no block report (HDFS-8893). Now the
 * other disks are marked, and the heartbeat goes on.
 */
final class FailedDiskPatch extends Patch {
  private static final String STORAGE = "hdfs.server.datanode.DataStorage";
  private static final String SET = "setRollingUpgradeMarker";

  FailedDiskPatch() {
    super(
        Declaration.extra("failed-disk").upstream("HDFS-8893"),
        new Change(STORAGE, SET + "(String)", DiskByDisk.class).in(ProcessType.DATA_NODE),
        new Change(STORAGE, "clearRollingUpgradeMarker(String)", DiskByDisk.class)
            .in(ProcessType.DATA_NODE));
  }

  static final class DiskByDisk {
    static @Nullable Set<File> reported;

    @Advice.OnMethodExit(onThrowable = IOException.class)
    static void exit(
        @Advice.This Storage storage,
        @Advice.Origin("#m") String method,
        @Advice.Argument(0) String pool,
        @Advice.FieldValue("bpStorageMap") Map<String, BlockPoolSliceStorage> pools,
        @Advice.Thrown(readOnly = false) @Nullable Throwable failure) {
      if (failure != null) {
        for (Iterator<StorageDirectory> disks = storage.dirIterator(); disks.hasNext(); ) {
          mark(requireNonNull(pools.get(pool)), disks.next(), method.equals(SET));
        }
        failure = null;
      }
    }

    static void mark(BlockPoolSliceStorage pool, StorageDirectory disk, boolean upgrading) {
      try {
        if (upgrading) {
          pool.setRollingUpgradeMarkers(Collections.singletonList(disk));
        } else {
          pool.clearRollingUpgradeMarkers(Collections.singletonList(disk));
        }
      } catch (IOException e) {
        if (reported == null) {
          reported = ConcurrentHashMap.newKeySet();
        }
        if (reported.add(disk.getRoot())) {
          LoggerFactory.getLogger(Storage.class)
              .warn("Crossfade: the upgrade goes on without a marker on " + disk.getRoot(), e);
        }
      }
    }
  }
}
