package dev.crossfade.patch.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Host;
import dev.crossfade.agent.Patch;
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
  StorageMarkerPatch() {
    super(
        Declaration.extra("storage-marker")
            .on(ReleaseLine.V2_7, ReleaseLine.V2_10)
            .symptom(
                "After a first start on Hadoop 3 without the agent, nothing shows that a daemon's"
                    + " storage came from Hadoop 2. A Hadoop 2 daemon now marks its storage."),
        change(
            Host.NAME_NODE,
            "hdfs.server.namenode.FSImage",
            "loadFSImage(FSNamesystem,StartupOption,MetaRecoveryContext)",
            NameNode.class),
        change(
            Host.DATA_NODE,
            "hdfs.server.datanode.BlockPoolSliceStorage",
            "setPropertiesFromFields(Properties,StorageDirectory)",
            DataNode.class),
        change(
            Host.NODE_MANAGER,
            "yarn.server.nodemanager.recovery.NMLeveldbStateStoreService",
            "checkVersion()",
            NodeManager.class),
        change(Host.RESOURCE_MANAGER, VersionStamp.OWNER, "checkVersion()", ResourceManager.class)
            .assuming(
                VersionStamp.OWNER, VersionStamp.LOAD, VersionStamp.STORE, VersionStamp.CURRENT));
  }

  private static Change change(Host host, String type, String method, Class<?> advice) {
    return new Change(type, method, advice).in(host).unless(StorageStatusPatch.HADOOP_3);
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
      return VersionStamp.mark(store, ownLine());
    }
  }
}
