package dev.crossfade.roll.image.loader;

import static dev.crossfade.roll.image.loader.HadoopMember.constructor;
import static dev.crossfade.roll.image.loader.HadoopMember.field;
import static dev.crossfade.roll.image.loader.HadoopMember.method;
import static dev.crossfade.roll.image.loader.HadoopMember.optionalMethod;
import static dev.crossfade.roll.image.loader.HadoopMember.renamed;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockIdManager;
import org.apache.hadoop.hdfs.server.blockmanagement.BlockManager;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.StartupOption;
import org.apache.hadoop.hdfs.server.namenode.AclFeature;
import org.apache.hadoop.hdfs.server.namenode.AclStorage;
import org.apache.hadoop.hdfs.server.namenode.EncryptionZoneManager;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.LeaseManager;
import org.apache.hadoop.hdfs.server.namenode.XAttrFeature;
import org.apache.hadoop.hdfs.server.namenode.snapshot.SnapshotManager;
import org.apache.hadoop.util.VersionInfo;
import org.jspecify.annotations.Nullable;

/** A loaded namespace, with no NameNode around it. All that differs between releases is here. */
final class Namesystem {
  private final HadoopMember blocks = method(INodeFile.class, "getBlocks", int.class);
  private final HadoopMember storedBlock =
      method(BlockManager.class, "getStoredBlock", Block.class);
  private final HadoopMember acl =
      method(AclStorage.class, "getEntriesFromAclFeature", AclFeature.class);
  private final HadoopMember xattrs = method(XAttrFeature.class, "getXAttrs");
  private final HadoopMember zones = field(EncryptionZoneManager.class, "encryptionZones");
  private final HadoopMember leases = field(FSNamesystem.class, "leaseManager");
  private final Optional<HadoopMember> leaseOfFile =
      optionalMethod(LeaseManager.class, "getLease", INodeFile.class);

  private final FSNamesystem hadoop;

  /**
   * Loads the image and replays the edits, as a NameNode's start does.
   *
   * @param snapshottable gets the id of each directory that is snapshottable at any time in that
   */
  Namesystem(Configuration conf, Set<Long> snapshottable) throws IOException {
    hadoop =
        (FSNamesystem)
            constructor(FSNamesystem.class, Configuration.class, FSImage.class, boolean.class)
                .get(null, conf, new FSImage(conf), /* ignoreRetryCache */ true);
    field(SnapshotManager.class, "snapshottables")
        .set(hadoop.getSnapshotManager(), new RecordingMap(snapshottable));
    method(FSNamesystem.class, "loadFSImage", StartupOption.class).call(hadoop, startupOption());
    // From 2.10 on, a NameNode takes up the logged generation stamp only as it becomes active.
    optionalMethod(BlockIdManager.class, "applyImpendingGenerationStamp")
        .ifPresent(apply -> apply.call(blockIds()));
  }

  /** Hadoop 3 opens an older layout only in a rolling upgrade. */
  private static StartupOption startupOption() {
    if (VersionInfo.getVersion().startsWith("2.")) {
      return StartupOption.REGULAR;
    }
    StartupOption.ROLLINGUPGRADE.setRollingUpgradeStartupOption("started");
    return StartupOption.ROLLINGUPGRADE;
  }

  void save() throws IOException {
    hadoop.getFSImage().saveNamespace(hadoop);
  }

  long lastTxId() {
    return hadoop.getFSImage().getLastAppliedTxId();
  }

  FSDirectory tree() {
    return hadoop.getFSDirectory();
  }

  Block[] blocksOf(INodeFile file, int snapshotId) {
    Block[] found = (Block[]) blocks.call(file, snapshotId);
    return found == null ? new Block[0] : found;
  }

  /** If not, the NameNode would have the DataNodes delete it. */
  boolean isInBlocksMap(Block block) {
    return storedBlock.call(hadoop.getBlockManager(), block) != null;
  }

  List<?> entriesOf(AclFeature feature) {
    return (List<?>) acl.get(null, feature);
  }

  List<?> xattrsOf(XAttrFeature feature) {
    return (List<?>) xattrs.get(feature);
  }

  boolean isEncryptionZone(INodeDirectory directory) {
    Map<?, ?> byId = (Map<?, ?>) zones.call(tree().ezManager);
    return byId != null && byId.containsKey(directory.getId());
  }

  /** 2.7 keeps leases by path, and later releases by inode. */
  @Nullable Object leaseHolderOf(INodeFile file, String path) {
    LeaseManager manager = (LeaseManager) leases.get(hadoop);
    Object lease =
        leaseOfFile.isPresent()
            ? leaseOfFile.get().call(manager, file)
            : manager.getLeaseByPath(path);
    return lease == null ? null : method(lease.getClass(), "getHolder").call(lease);
  }

  Fields counters() {
    SnapshotManager snapshots = hadoop.getSnapshotManager();
    return new Fields()
        .add("lastInodeId", tree().getLastInodeId())
        .add(
            "lastBlockId",
            renamed(
                    BlockIdManager.class,
                    "getLastAllocatedBlockId",
                    "getLastAllocatedContiguousBlockId")
                .get(blockIds()))
        .add(
            "generationStamp",
            renamed(BlockIdManager.class, "getGenerationStampV2", "getGenerationStamp")
                .get(blockIds()))
        .add("snapshots", snapshots.getNumSnapshots())
        .add("nextSnapshotId", method(SnapshotManager.class, "getSnapshotCounter").get(snapshots));
  }

  /** The Protobuf messages that an image would hold, in a {@code SecretManagerState}. */
  Object delegationTokens() {
    return method(FSNamesystem.class, "saveSecretManagerState").get(hadoop);
  }

  /** The same, in a {@code CacheManager.PersistState}. */
  Object cacheDirectives() throws IOException {
    return hadoop.getCacheManager().saveState();
  }

  private Object blockIds() {
    return optionalMethod(BlockManager.class, "getBlockIdManager")
        .map(getter -> getter.get(hadoop.getBlockManager()))
        .orElseGet(() -> method(FSNamesystem.class, "getBlockIdManager").get(hadoop));
  }

  /** Stands in for the snapshot manager's map, which forgets a directory that is disallowed. */
  @SuppressWarnings("serial")
  private static final class RecordingMap extends ConcurrentHashMap<Long, INodeDirectory> {
    private final Set<Long> everPut;

    RecordingMap(Set<Long> everPut) {
      this.everPut = everPut;
    }

    @Override
    public @Nullable INodeDirectory put(Long id, INodeDirectory directory) {
      everPut.add(id);
      return super.put(id, directory);
    }
  }
}
