package dev.crossfade.patch.extras.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.storage.MarkerFiles;
import dev.crossfade.patch.common.storage.RmStoreVersion;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.File;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.common.Storage.StorageDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.util.VersionInfo;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.iq80.leveldb.DB;

/**
 * If a daemon's very first start on Hadoop 3 has no agent, its storage then looks as if it had
 * always been Hadoop 3's. So a Hadoop 2 daemon leaves a {@link StorageMarker} when it starts.
 */
final class StorageMarkerPatch extends Patch {
  /** A class of Hadoop 3.3 and later, in the jar that every daemon has. */
  private static final String HADOOP_3 = "ipc.ProtobufRpcEngine2";

  StorageMarkerPatch() {
    super(
        Declaration.extra("storage-marker").on(ReleaseLine.V2_7, ReleaseLine.V2_10),
        change(
            ProcessType.NAME_NODE,
            "hdfs.server.namenode.FSImage",
            "loadFSImage(FSNamesystem,StartupOption,MetaRecoveryContext)",
            NameNode.class),
        change(
            ProcessType.DATA_NODE,
            "hdfs.server.datanode.BlockPoolSliceStorage",
            "setPropertiesFromFields(Properties,StorageDirectory)",
            DataNode.class),
        change(
            ProcessType.NODE_MANAGER,
            "yarn.server.nodemanager.recovery.NMLeveldbStateStoreService",
            "checkVersion()",
            NodeManager.class),
        change(
                ProcessType.RESOURCE_MANAGER,
                RmStoreVersion.OWNER,
                "checkVersion()",
                ResourceManager.class)
            .assuming(
                RmStoreVersion.OWNER,
                RmStoreVersion.LOAD,
                RmStoreVersion.STORE,
                RmStoreVersion.CURRENT));
  }

  private static Change change(ProcessType process, String type, String method, Class<?> advice) {
    return new Change(type, method, advice).in(process).unless(HADOOP_3);
  }

  static String ownLine() {
    return StorageMarker.lineOf(VersionInfo.getVersion());
  }

  static final class NameNode {
    @Advice.OnMethodExit
    static void exit(@Advice.This FSImage image) {
      MarkerFiles.set(image.getStorage(), MarkerFiles.KEPT, true);
    }
  }

  static final class DataNode {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(1) StorageDirectory pool) {
      MarkerFiles.write(new File(pool.getRoot(), MarkerFiles.KEPT), ownLine());
    }
  }

  static final class NodeManager {
    @Advice.OnMethodExit
    static void exit(@Advice.FieldValue("db") DB db) {
      db.put(StorageMarker.KEY.getBytes(UTF_8), StorageMarker.of(ownLine()));
    }
  }

  static final class ResourceManager {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This RMStateStore store) throws Exception {
      return RmStoreVersion.mark(store, ownLine());
    }
  }
}
