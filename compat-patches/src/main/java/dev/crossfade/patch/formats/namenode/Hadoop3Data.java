package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.common.PrivateMembers.fieldOf;

import dev.crossfade.patch.common.OldRelease;
import java.io.BufferedInputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.crypto.CipherSuite;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.XAttr;
import org.apache.hadoop.hdfs.DFSConfigKeys;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicy;
import org.apache.hadoop.hdfs.protocol.ErasureCodingPolicyInfo;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.ZoneEncryptionInfoProto;
import org.apache.hadoop.hdfs.protocolPB.PBHelperClient;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants;
import org.apache.hadoop.hdfs.server.namenode.DirectoryWithQuotaFeature;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory;
import org.apache.hadoop.hdfs.server.namenode.FSDirectory.DirOp;
import org.apache.hadoop.hdfs.server.namenode.FSEditLogOp;
import org.apache.hadoop.hdfs.server.namenode.FSEditLogOpCodes;
import org.apache.hadoop.hdfs.server.namenode.FSImageFormatProtobuf.SectionName;
import org.apache.hadoop.hdfs.server.namenode.FSImageUtil;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.FileSummary;
import org.apache.hadoop.hdfs.server.namenode.FsImageProto.StringTableSection;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.INodesInPath;
import org.apache.hadoop.hdfs.server.namenode.XAttrFeature;
import org.apache.hadoop.io.erasurecode.ErasureCodeConstants;
import org.jspecify.annotations.Nullable;

/** Finds what a NameNode without the agent has stored, and Hadoop 2 cannot read. */
final class Hadoop3Data {
  private Hadoop3Data() {}

  /** During a rolling upgrade, stock Hadoop 3 gives its own kind of image the old version. */
  static boolean isImage(File image, Configuration conf) throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(image, "r")) {
      FileSummary summary = FSImageUtil.loadSummary(file);
      if (summary.getLayoutVersion() < LegacyLayout.VERSION) {
        return true;
      }
      // With this setting, 2.10 numbers names as Hadoop 3 does.
      return !conf.getBoolean("dfs.image.string-tables.expanded", false)
          && hasNewStringTable(file, summary, conf);
    }
  }

  private static boolean hasNewStringTable(
      RandomAccessFile file, FileSummary summary, Configuration conf) throws IOException {
    for (FileSummary.Section section : summary.getSectionsList()) {
      if (SectionName.fromString(section.getName()) == SectionName.STRING_TABLE) {
        file.seek(section.getOffset());
        try (InputStream in =
            FSImageUtil.wrapInputStreamForCompression(
                conf,
                summary.getCodec(),
                new BufferedInputStream(Channels.newInputStream(file.getChannel())))) {
          return StringTableSection.parseDelimitedFrom(in).getMaskBits() != 0;
        }
      }
    }
    return false;
  }

  /** Whether Hadoop 2 cannot replay this edit, which the agent would have refused or rewritten. */
  static boolean isFixedByCheckpoint(FSEditLogOp edit, FSNamesystem namesystem) throws IOException {
    FSEditLogOpCodes kind = edit.opCode;
    if (kind == FSEditLogOpCodes.OP_CREATE_SNAPSHOT
        || kind == FSEditLogOpCodes.OP_RENAME_SNAPSHOT
        || kind == FSEditLogOpCodes.OP_DELETE_SNAPSHOT) {
      return FSDirectory.isReservedName((String) fieldOf(edit, "snapshotRoot"));
    }
    boolean stops27 = false;
    if (kind == FSEditLogOpCodes.OP_ADD_CACHE_POOL
        || kind == FSEditLogOpCodes.OP_MODIFY_CACHE_POOL) {
      stops27 = ((CachePoolInfo) fieldOf(edit, "info")).getDefaultReplication() != null;
    } else if (kind == FSEditLogOpCodes.OP_CONCAT_DELETE) {
      stops27 = isAnyNearSnapshot((String[]) fieldOf(edit, "srcs"), namesystem.getFSDirectory());
    }
    return stops27 && OldRelease.is27(RepairState.confOf(namesystem.getFSImage().getStorage()));
  }

  /** Whether a snapshot has the directory of one of these files, or had it under another name. */
  private static boolean isAnyNearSnapshot(String[] files, FSDirectory tree) throws IOException {
    for (String name : files) {
      INodesInPath path = tree.getINodesInPath(name, DirOp.READ_LINK);
      INode file = path.getLastINode();
      if (file != null
          && (file.isReference()
              || path.getINode(-2).isInLatestSnapshot(path.getLatestSnapshotId()))) {
        return true;
      }
    }
    return false;
  }

  /** Features that the agent refuses deeper down show in {@link LegacyLayout#isBeingLoggedBy}. */
  static boolean addsFeature(FSEditLogOp edit, FSNamesystem namesystem) throws IOException {
    if (edit.opCode == FSEditLogOpCodes.OP_SET_QUOTA_BY_STORAGETYPE) {
      return NewEnumsPatch.Types.isNew((StorageType) fieldOf(edit, "type"));
    }
    return edit.opCode == FSEditLogOpCodes.OP_SET_STORAGE_POLICY
        && isStoragePolicy((Byte) fieldOf(edit, "policyId"), namesystem);
  }

  /** The first thing in the namespace that an old image would drop, or that would stop Hadoop 2. */
  static @Nullable String firstIn(FSNamesystem namesystem, Configuration conf) throws IOException {
    String setting = LegacyStorage.newerSettingIn(conf);
    if (setting != null) {
      return "the setting " + setting;
    }
    Iterator<? extends INode> nodes = namesystem.getFSDirectory().getINodeMap().getMapIterator();
    while (nodes.hasNext()) {
      INode node = nodes.next();
      String feature = featureOf(node, namesystem);
      if (feature != null) {
        return feature + " of " + node.getFullPathName();
      }
    }
    String byDefault =
        conf.getTrimmed(
            DFSConfigKeys.DFS_NAMENODE_EC_SYSTEM_DEFAULT_POLICY,
            DFSConfigKeys.DFS_NAMENODE_EC_SYSTEM_DEFAULT_POLICY_DEFAULT);
    for (ErasureCodingPolicyInfo info : namesystem.getErasureCodingPolicyManager().getPolicies()) {
      ErasureCodingPolicy policy = info.getPolicy();
      if (policy.isSystemPolicy()
          ? info.isEnabled() && !policy.getName().equals(byDefault)
          : !info.isRemoved()) {
        return "the use of the erasure coding policy " + policy.getName();
      }
    }
    return null;
  }

  private static @Nullable String featureOf(INode node, FSNamesystem namesystem)
      throws IOException {
    if (node.isFile() && node.asFile().isStriped()) {
      return "the erasure coding";
    }
    if (!node.isSymlink() && isStoragePolicy(node.getLocalStoragePolicyID(), namesystem)) {
      return "the storage policy";
    }
    return node.isDirectory() ? featureOf(node.asDirectory()) : null;
  }

  private static @Nullable String featureOf(INodeDirectory directory) throws IOException {
    DirectoryWithQuotaFeature quotas = directory.getDirectoryWithQuotaFeature();
    if (quotas != null) {
      for (StorageType type : StorageType.values()) {
        if (NewEnumsPatch.Types.isNew(type)
            && directory.getQuotaCounts().getTypeSpaces().get(type) > 0) {
          return "the quota for " + type + " storage";
        }
      }
    }
    XAttrFeature attributes = directory.getXAttrFeature();
    if (attributes == null) {
      return null;
    }
    XAttr striping = attributes.getXAttr(HdfsServerConstants.XATTR_ERASURECODING_POLICY);
    if (striping != null
        && !new String(striping.getValue(), StandardCharsets.UTF_8)
            .endsWith(ErasureCodeConstants.REPLICATION_POLICY_NAME)) {
      return "the erasure coding policy";
    }
    XAttr zone = attributes.getXAttr(HdfsServerConstants.CRYPTO_XATTR_ENCRYPTION_ZONE);
    if (zone != null
        && PBHelperClient.convert(ZoneEncryptionInfoProto.parseFrom(zone.getValue()).getSuite())
                .compareTo(CipherSuite.AES_CTR_NOPADDING)
            > 0) {
      return "the cipher";
    }
    return null;
  }

  private static boolean isStoragePolicy(byte id, FSNamesystem namesystem) {
    return id != 0 && NewEnumsPatch.Types.isNew(namesystem.getBlockManager().getStoragePolicy(id));
  }
}
