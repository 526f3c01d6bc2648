package dev.crossfade.it.hdfs.history;

import static dev.crossfade.it.hdfs.history.AnyRelease.call;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.it.hdfs.history.PlayedDataNode.Replica;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.BatchedRemoteIterator.BatchedEntries;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.XAttr;
import org.apache.hadoop.fs.permission.AclStatus;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveEntry;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolEntry;
import org.apache.hadoop.hdfs.protocol.ExtendedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.hdfs.protocol.SnapshottableDirectoryStatus;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.INode;
import org.apache.hadoop.hdfs.server.namenode.QuotaCounts;

/** All that a NameNode holds, as facts such as {@code /a/.snapshot/s/b bytes} with their values. */
final class NamespaceView {
  static final String BROKEN = "BROKEN: ";
  static final String SNAPSHOTS = "/.snapshot";
  private static final int DEEPEST = 60;
  private static final long LATEST_SET_TIME = 10_000;

  private final Session session;
  private final PlayedDataNode dataNode;
  private final FSNamesystem namesystem;
  private final Set<String> snapshottable = new HashSet<>();
  private final SortedMap<String, String> facts = new TreeMap<>();

  NamespaceView(Session session, PlayedDataNode dataNode, FSNamesystem namesystem) {
    this.session = session;
    this.dataNode = dataNode;
    this.namesystem = namesystem;
  }

  SortedMap<String, String> ofEverything() throws IOException {
    SnapshottableDirectoryStatus[] roots = session.call("getSnapshottableDirListing");
    for (int i = 0; roots != null && i < roots.length; i++) {
      snapshottable.add(roots[i].getFullPath().toString());
    }
    add("/", session.call("getFileInfo", "/"));
    addCache();
    Object tokens = call(namesystem, "getDelegationTokenSecretManager");
    Object saved = call(tokens, "saveSecretManagerState");
    try {
      for (Object token : (List<?>) saved.getClass().getField("tokens").get(saved)) {
        facts.put("token " + call(token, "getSequenceNumber"), "" + call(token, "getExpiryDate"));
      }
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
    facts.put(
        "safe mode", namesystem.isInSafeMode() ? BROKEN + call(namesystem, "getSafemode") : "off");
    facts.put("rolling upgrade", "" + namesystem.isRollingUpgrade());
    return facts;
  }

  SortedMap<String, String> below(String directory) throws IOException {
    addChildren(directory);
    return facts;
  }

  private void addCache() throws IOException {
    BatchedEntries<CachePoolEntry> pools = session.call("listCachePools", "");
    for (int i = 0; i < pools.size(); i++) {
      facts.put(
          "pool " + pools.get(i).getInfo().getPoolName(), "" + pools.get(i).getInfo().getLimit());
    }
    BatchedEntries<CacheDirectiveEntry> directives = session.call("listCacheDirectives", 0, null);
    for (int i = 0; i < directives.size(); i++) {
      CacheDirectiveInfo info = directives.get(i).getInfo();
      facts.put(
          "directive " + info.getId(), info.getPool() + info.getPath() + info.getReplication());
    }
  }

  private void addChildren(String directory) {
    try {
      if (directory.split("/").length > DEEPEST) {
        throw new IOException("a loop");
      }
      for (Object child : session.list(directory)) {
        add(pathOf(directory, "/" + call(child, "getLocalName")), child);
      }
    } catch (IOException | RuntimeException e) {
      facts.put(directory + " children", BROKEN + e);
    }
  }

  static String pathOf(String directory, String child) {
    return directory.equals("/") ? child : directory + child;
  }

  private void add(String path, Object status) throws IOException {
    facts.put(path + " id", "" + call(status, "getFileId"));
    facts.put(
        path + " permission",
        call(status, "getOwner")
            + ":"
            + call(status, "getGroup")
            + " "
            + AnyRelease.<FsPermission>call(status, "getPermission").toShort());
    addAttributes(path);
    boolean isDirectory = call(status, "isDir");
    // Old edits do not hold when a snapshot was taken, which its directory shows.
    if (!isDirectory || !path.contains(SNAPSHOTS)) {
      facts.put(path + " mtime", timeOf(call(status, "getModificationTime")));
    }
    if (!isDirectory) {
      facts.put(path + " atime", timeOf(call(status, "getAccessTime")));
      facts.put(path + " replication", "" + call(status, "getReplication"));
      addBytes(path, status);
      return;
    }
    addChildren(path);
    if (snapshottable.contains(path)) {
      facts.put(path + " snapshottable", "true");
      addChildren(pathOf(path, SNAPSHOTS));
    }
  }

  /** A NameNode may read its clock once for the tree and again for the edit. */
  private static String timeOf(long millis) {
    return millis > LATEST_SET_TIME ? "the clock's" : "" + millis;
  }

  private void addAttributes(String path) throws IOException {
    facts.put(path + " acl", session.<AclStatus>call("getAclStatus", path).getEntries().toString());
    String raw = pathOf("/.reserved/raw", path.equals("/") ? "" : path);
    List<XAttr> xattrs = session.call("getXAttrs", raw, null);
    for (XAttr xattr : xattrs == null ? List.<XAttr>of() : xattrs) {
      byte[] value = xattr.getValue() == null ? new byte[0] : xattr.getValue();
      facts.put(
          path + " " + xattr.getNameSpace() + "." + xattr.getName(), new String(value, ISO_8859_1));
    }
    if (path.contains(SNAPSHOTS)) {
      return;
    }
    // Releases present these differently, so they are read from the tree.
    INode inode = namesystem.getFSDirectory().getINode(path);
    QuotaCounts quota = inode.getQuotaCounts();
    facts.put(path + " policy", "" + inode.getLocalStoragePolicyID());
    List<Long> limits = new ArrayList<>(List.of(quota.getNameSpace(), quota.getStorageSpace()));
    for (StorageType type : List.of(StorageType.DISK, StorageType.SSD, StorageType.ARCHIVE)) {
      limits.add(call(call(quota, "getTypeSpaces"), "get", type));
    }
    limits.replaceAll(limit -> limit == Long.MAX_VALUE ? -1 : limit);
    facts.put(path + " quota", limits.toString());
    Object zone = session.call("getEZForPath", path);
    facts.put(
        path + " zone", zone == null ? "" : call(zone, "getPath") + " " + call(zone, "getKeyName"));
  }

  /** Reads as a client does: an open file's last block has the length of its replica. */
  private void addBytes(String path, Object status) throws IOException {
    LocatedBlocks located =
        call(
            status,
            AnyRelease.has(status, "getLocatedBlocks") ? "getLocatedBlocks" : "getBlockLocations");
    boolean growing = located.isUnderConstruction() && !located.isLastBlockComplete();
    List<LocatedBlock> all = new ArrayList<>(located.getLocatedBlocks());
    if (growing && located.getLastLocatedBlock() != null) {
      all.removeIf(
          block ->
              block.getBlock().getBlockId()
                  == located.getLastLocatedBlock().getBlock().getBlockId());
      all.add(located.getLastLocatedBlock());
    }
    StringBuilder bytes = new StringBuilder();
    StringBuilder blocks = new StringBuilder();
    for (int i = 0; i < all.size(); i++) {
      ExtendedBlock block = all.get(i).getBlock();
      Replica replica = dataNode.replicaOf(block);
      int places = AnyRelease.<Object[]>call(all.get(i), "getLocations").length;
      blocks
          .append(block.getBlockId() & 0xFFFF)
          .append('_')
          .append(block.getGenerationStamp())
          .append(' ');
      if (growing && i == all.size() - 1) {
        bytes.append(replica == null ? "" : replica.bytes());
      } else if (replica == null || places == 0 || replica.bytes().length() < block.getNumBytes()) {
        facts.put(
            path + " bytes",
            BROKEN
                + block.getLocalBlock()
                + " of "
                + block.getNumBytes()
                + " bytes has "
                + replica
                + " at "
                + places
                + " places");
        return;
      } else {
        bytes.append(replica.bytes(), 0, (int) block.getNumBytes());
      }
    }
    long length = growing ? bytes.length() : call(status, "getLen");
    facts.put(path + " open", "" + located.isUnderConstruction());
    facts.put(path + " blocks", blocks.toString());
    facts.put(
        path + " bytes",
        length > bytes.length()
            ? BROKEN + length + " bytes, but blocks for " + bytes
            : bytes.substring(0, (int) length));
  }
}
