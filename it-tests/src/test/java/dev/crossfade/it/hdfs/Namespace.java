package dev.crossfade.it.hdfs;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.hdfs.protocol.SnapshottableDirectoryStatus;

/** Reads a tree of HDFS with its snapshots: every byte, and all that is set on each path. */
final class Namespace {
  private final DistributedFileSystem files;
  private final Set<String> snapshottable = new HashSet<>();
  private final Map<String, Entry> entries = new TreeMap<>();

  private Namespace(DistributedFileSystem files) {
    this.files = files;
  }

  static Map<String, Entry> read(DistributedFileSystem files, String root) throws IOException {
    Namespace namespace = new Namespace(files);
    SnapshottableDirectoryStatus[] directories = files.getSnapshottableDirListing();
    for (int i = 0; directories != null && i < directories.length; i++) {
      namespace.snapshottable.add(directories[i].getFullPath().toString());
    }
    namespace.add(root);
    return namespace.entries;
  }

  private void add(String name) throws IOException {
    HdfsFileStatus status = files.getClient().getFileInfo(name);
    entries.put(
        name, new Entry(status.isDirectory() ? null : contentOf(name), about(name, status)));
    if (status.isDirectory()) {
      addChildrenOf(name);
    }
    if (snapshottable.contains(name)) {
      addChildrenOf(name + "/.snapshot");
    }
  }

  private void addChildrenOf(String directory) throws IOException {
    for (FileStatus child : files.listStatus(path(directory))) {
      add(directory + "/" + child.getPath().getName());
    }
  }

  private String contentOf(String file) throws IOException {
    try (InputStream in = files.open(path(file))) {
      return new String(in.readAllBytes(), ISO_8859_1);
    }
  }

  private Map<String, String> about(String name, HdfsFileStatus status) throws IOException {
    Map<String, String> attributes = new TreeMap<>();
    attributes.put("owner", status.getOwner() + ":" + status.getGroup());
    attributes.put("mode", Integer.toOctalString(status.getPermission().toShort()));
    attributes.put(
        "acl",
        files.getAclStatus(path(name)).getEntries().stream()
            .map(AclEntry::toString)
            .collect(Collectors.joining(",")));
    attributes.put("policy", status.getStoragePolicy() == 0 ? "" : "" + status.getStoragePolicy());
    if (status.getFileEncryptionInfo() != null) {
      attributes.put("key", status.getFileEncryptionInfo().getKeyName());
    }
    if (status.isDirectory() && !name.contains("/.snapshot/")) {
      addQuotas(files.getContentSummary(path(name)), attributes);
    }
    attributes.values().removeIf(String::isEmpty);
    files
        .getXAttrs(path(name))
        .forEach((key, value) -> attributes.put(key, new String(value, ISO_8859_1)));
    return attributes;
  }

  private static void addQuotas(ContentSummary summary, Map<String, String> attributes) {
    if (summary.getQuota() > 0 || summary.getSpaceQuota() > 0) {
      attributes.put("quota", summary.getQuota() + "/" + summary.getSpaceQuota());
    }
    for (StorageType type : List.of(StorageType.SSD, StorageType.DISK, StorageType.ARCHIVE)) {
      if (summary.getTypeQuota(type) > 0) {
        attributes.put("quota " + type, "" + summary.getTypeQuota(type));
      }
    }
  }
}
