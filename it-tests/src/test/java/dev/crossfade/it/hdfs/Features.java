package dev.crossfade.it.hdfs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;

/** Stores one of each thing that HDFS keeps, below one directory. */
public final class Features {
  private static final String TEXT = "0123456789abcde\n".repeat(600);

  private final Hdfs hdfs;
  private final DistributedFileSystem files;
  private final String root;

  public Features(Hdfs hdfs, String root) {
    this.hdfs = hdfs;
    this.files = hdfs.files();
    this.root = root;
  }

  /** What every release can do. */
  public Features common() throws IOException {
    bytes();
    names();
    limits();
    snapshots();
    files.mkdirs(at("zone"));
    files.createEncryptionZone(at("zone"), "outer");
    write("zone/secret");
    files.addCachePool(new CachePoolInfo(pool()).setLimit(1L << 20));
    files.addCacheDirective(
        new CacheDirectiveInfo.Builder().setPool(pool()).setPath(at("nothing")).build());
    return this;
  }

  /** What 2.7 cannot do, but can keep. */
  public Features newer() throws IOException {
    files.mkdirs(at("zone/nested"));
    files.createEncryptionZone(at("zone/nested"), "inner");
    write("zone/nested/secret");

    write("trashed");
    files.rename(at("trashed"), at("in trash"), Rename.TO_TRASH);

    write("unset/file");
    for (String name : List.of("unset", "unset/file")) {
      files.setStoragePolicy(at(name), "WARM");
      files.unsetStoragePolicy(at(name));
    }

    // 2.7 lets a client set 32 entries in all.
    files.mkdirs(at("long acl"));
    String entries =
        IntStream.range(0, 20)
            .mapToObj(i -> "user:u%d:r--,default:user:u%<d:r-x".formatted(i))
            .collect(Collectors.joining(","));
    files.modifyAclEntries(at("long acl"), AclEntry.parseAclSpec(entries, true));
    write("long acl/inherits");

    // As a Hadoop 3 client does to submit a job.
    files.mkdirs(at("staging"));
    files.setErasureCodingPolicy(at("staging"), "replication");
    write("staging/job.jar");
    assertThat(files.getErasureCodingPolicy(at("staging/job.jar"))).isNull();
    return this;
  }

  private void bytes() throws IOException {
    for (String name : List.of("appended", "joined", "part", "cut")) {
      write(name);
    }
    hdfs.append(root + "/appended", TEXT);
    files.concat(at("joined"), new Path[] {at("part")});
    files.truncate(at("cut"), Hdfs.BLOCK_SIZE + 7);
    await().until(() -> files.isFileClosed(at("cut")));
  }

  /** Hadoop 3 gives a user, a group and an attribute the same number. */
  private void names() throws IOException {
    for (int i = 0; i < 3; i++) {
      Path file = at("names/ünï " + i);
      files.createNewFile(file);
      files.setOwner(file, "user" + i + pool(), "group" + i + pool());
      files.setPermission(file, new FsPermission((short) 01640));
      files.modifyAclEntries(
          file,
          AclEntry.parseAclSpec("user:same:r--,group:same:rw-,group:team" + i + ":r--", true));
      files.setXAttr(file, "user.same", new byte[] {0, -1});
      files.setXAttr(file, "trusted.name" + i, new byte[0]);
    }
  }

  private void limits() throws IOException {
    files.mkdirs(at("limited"));
    files.setQuota(at("limited"), 100, 1 << 30);
    files.setQuotaByStorageType(at("limited"), StorageType.SSD, 1 << 20);
    files.setStoragePolicy(at("limited"), "ONE_SSD");
  }

  private void snapshots() throws IOException {
    for (String name : List.of("past/changed", "past/moved", "past/deleted", "past/quota/file")) {
      write(name);
    }
    files.setQuota(at("past/quota"), 100, HdfsConstants.QUOTA_DONT_SET);
    files.setOwner(at("past/deleted"), "only", "in-snapshot");
    try (DistributedFileSystem writer = hdfs.newClient()) {
      writer.create(at("past/gone/open"));
      writer.getClient().closeAllFilesBeingWritten(true);
    }
    files.allowSnapshot(at("past"));
    files.createSnapshot(at("past"), "draft");
    files.renameSnapshot(at("past"), "draft", "first");
    files.setOwner(at("past/changed"), "later", "later");
    files.setOwner(at("past/quota"), "later", "later");
    files.rename(at("past/moved"), at("past/quota/moved"));
    hdfs.append(root + "/past/quota/moved", "after the move");
    files.delete(at("past/deleted"), false);
    files.delete(at("past/gone"), true);
    files.createSnapshot(at("past"), "second");
    files.createSnapshot(at("past"), "third");
    files.deleteSnapshot(at("past"), "second");
  }

  private void write(String name) throws IOException {
    hdfs.write(root + "/" + name, name + TEXT);
  }

  public String pool() {
    return root.substring(root.lastIndexOf('/') + 1);
  }

  public Path at(String name) {
    return new Path(root, name);
  }
}
