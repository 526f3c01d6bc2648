package dev.crossfade.roll.image.loader;

import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingInt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.XAttr;
import org.apache.hadoop.hdfs.protocol.Block;
import org.apache.hadoop.hdfs.server.namenode.FileUnderConstructionFeature;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.INodeAttributes;
import org.apache.hadoop.hdfs.server.namenode.INodeDirectory;
import org.apache.hadoop.hdfs.server.namenode.INodeFile;
import org.apache.hadoop.hdfs.server.namenode.INodeFileAttributes;
import org.apache.hadoop.hdfs.server.namenode.QuotaCounts;
import org.apache.hadoop.hdfs.server.namenode.snapshot.Snapshot;

/** Says what an inode holds, and nothing of how this release keeps it. */
final class InodeDescriber {
  private final Namesystem namesystem;
  private final Set<Long> snapshottable;

  InodeDescriber(Namesystem namesystem, Set<Long> snapshottable) {
    this.namesystem = namesystem;
    this.snapshottable = snapshottable;
  }

  /** What both the present and a snapshot can have. */
  String describe(INode inode, int snapshotId) {
    INodeAttributes attributes = inode.getSnapshotINode(snapshotId);
    Fields fields =
        new Fields()
            .add("type", inode.isFile() ? "file" : inode.isDirectory() ? "directory" : "link")
            .add("id", inode.getId())
            .add("owner", attributes.getUserName())
            .add("group", attributes.getGroupName())
            .add("mode", Integer.toOctalString(attributes.getFsPermissionShort()))
            .add("atime", attributes.getAccessTime());
    // A snapshot sets its directory's time, and Hadoop 2's edits do not hold that time.
    if (!inode.isDirectory() || !snapshottable.contains(inode.getId())) {
      fields.add("mtime", attributes.getModificationTime());
    }
    if (namesystem.tree().getInode(inode.getId()) == null) {
      fields.add("inInodeMap", false);
    }
    if (inode.isSymlink()) {
      return fields.add("target", inode.asSymlink().getSymlinkString()).toString();
    }
    addAclAndXattrs(attributes, fields);
    if (inode.isFile()) {
      addContent(inode.asFile(), (INodeFileAttributes) attributes, snapshotId, fields);
    }
    return fields.toString();
  }

  private void addAclAndXattrs(INodeAttributes attributes, Fields fields) {
    if (attributes.getAclFeature() != null) {
      fields.add("acl", namesystem.entriesOf(attributes.getAclFeature()));
    }
    if (attributes.getXAttrFeature() != null) {
      namesystem.xattrsOf(attributes.getXAttrFeature()).stream()
          .map(XAttr.class::cast)
          .filter(xattr -> !isUnsetStoragePolicy(xattr))
          .sorted(comparing(XAttr::getNameSpace).thenComparing(XAttr::getName))
          .forEach(
              xattr ->
                  fields.addHashOf(
                      "xattr " + xattr.getNameSpace() + "." + xattr.getName(),
                      xattr.getValue() == null ? new byte[0] : xattr.getValue()));
    }
  }

  /** Where later releases remove a directory's policy, 2.7 stores the id for no policy. */
  private static boolean isUnsetStoragePolicy(XAttr xattr) {
    return xattr.getNameSpace() == XAttr.NameSpace.SYSTEM
        && xattr.getName().equals("hsm.block.storage.policy.id")
        && Arrays.equals(xattr.getValue(), new byte[] {0});
  }

  /** A snapshot shares the blocks of a file that has grown since, so only its own bytes count. */
  private void addContent(
      INodeFile file, INodeFileAttributes attributes, int snapshotId, Fields fields) {
    long left = file.computeFileSize(snapshotId);
    fields
        .add("replication", attributes.getFileReplication())
        .add("blockSize", attributes.getPreferredBlockSize())
        .add("storagePolicy", attributes.getLocalStoragePolicyID())
        .add("length", left);
    for (Block block : namesystem.blocksOf(file, snapshotId)) {
      if (left > 0) {
        fields.add("block", describe(block, Math.min(left, block.getNumBytes())));
        left -= block.getNumBytes();
      }
    }
  }

  private String describe(Block block, long bytes) {
    return block.getBlockId()
        + "_"
        + block.getGenerationStamp()
        + "+"
        + bytes
        + (namesystem.isInBlocksMap(block) ? "" : " (not in the blocks map)");
  }

  /** Adds what only the present has. */
  void addPresent(INode inode, String path, Fields fields) {
    if (inode.isDirectory()) {
      addPresent(inode.asDirectory(), fields);
    } else if (inode.isFile() && inode.asFile().isUnderConstruction()) {
      FileUnderConstructionFeature writer = inode.asFile().getFileUnderConstructionFeature();
      fields
          .add("writer", writer.getClientName() + " on " + writer.getClientMachine())
          .add("lease", namesystem.leaseHolderOf(inode.asFile(), path));
      Block[] blocks = namesystem.blocksOf(inode.asFile(), Snapshot.CURRENT_STATE_ID);
      if (blocks.length > 0) {
        Block last = blocks[blocks.length - 1];
        fields.add("lastBlock", describe(last, last.getNumBytes()));
      }
    }
  }

  private void addPresent(INodeDirectory directory, Fields fields) {
    QuotaCounts quota = directory.getQuotaCounts();
    addQuota("names", quota.getNameSpace(), fields);
    addQuota("space", quota.getStorageSpace(), fields);
    for (StorageType type : StorageType.getTypesSupportingQuota()) {
      addQuota(type.name(), quota.getTypeSpaces().get(type), fields);
    }
    if (namesystem.isEncryptionZone(directory)) {
      fields.add("encryptionZone", true);
    }
    if (directory.isSnapshottable()) {
      fields.add("snapshottable", true);
    }
    for (Snapshot snapshot : snapshotsOf(directory)) {
      fields.add("snapshot " + snapshot.getId(), snapshot.getRoot().getLocalName());
    }
  }

  /** Hadoop has two values for no limit, and a save may turn one into the other. */
  private static void addQuota(String kind, long quota, Fields fields) {
    if (quota >= 0 && quota != Long.MAX_VALUE) {
      fields.add("quota " + kind, quota);
    }
  }

  /** Oldest first. */
  static List<Snapshot> snapshotsOf(INode inode) {
    List<Snapshot> snapshots = new ArrayList<>();
    if (inode.isDirectory() && inode.asDirectory().isSnapshottable()) {
      inode
          .asDirectory()
          .getDirectorySnapshottableFeature()
          .getSnapshotList()
          .forEach(snapshots::add);
      snapshots.sort(comparingInt(Snapshot::getId));
    }
    return snapshots;
  }
}
