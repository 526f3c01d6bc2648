package dev.crossfade.it.image;

import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.checks.SiteFiles;
import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.support.Cli;
import dev.crossfade.roll.image.loader.ListingEntry;
import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.CacheDirectiveInfo;
import org.apache.hadoop.hdfs.protocol.CachePoolInfo;
import org.apache.hadoop.io.MD5Hash;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code check-image --storage}, on what a NameNode has left: what it sees, and what stops it. */
@Tag("extended")
class ImageCheckStorageIT {
  /** Each gets one change, after which this field must show in its entry. */
  private static final Map<String, String> CHANGES =
      SiteFiles.properties(
          """
          /owner=owner=other; /group=group=other; /mode=mode=600; /mtime=mtime=7; /atime=atime=7
          /replication=replication=7; /policy=storagePolicy=2; /acl=user:other:r--
          /xattr=xattr USER.a=#; /append=length=9; /open=lease=DFSClient
          /dir/quota=quota names=7; /dir/space=quota space=7; /dir/ssd=quota SSD=7
          /dir/zone=encryptionZone=true; /dir/past=snapshot 0=renamed
          /dir/past/.snapshot/renamed/changed=views=1; /dir/past/.snapshot/renamed/deleted=length=4
          cache pool pool=limit=7000; cache directive 1=replication=7; delegation token 1=renewer=
          """);

  private static Path before;
  private static Path after;
  private static Path byStockHadoop3;

  @TempDir private Path directory;
  private Checker checker;
  private Path storage;

  @BeforeAll
  static void makeHistory(@TempDir Path shared) throws Exception {
    try (Hdfs hdfs = new Hdfs(shared.resolve("hdfs")).start(OLD)) {
      DistributedFileSystem files = hdfs.files();
      for (String name :
          "owner group mode mtime atime replication policy acl xattr append open same dir/past/changed dir/past/deleted"
              .split(" ")) {
        hdfs.write("/" + name, "text");
      }
      for (String name : "quota space ssd zone".split(" ")) {
        files.mkdirs(path("/dir/" + name));
      }
      files.allowSnapshot(path("/dir/past"));
      files.createSnapshot(path("/dir/past"), "s");
      files.addCachePool(new CachePoolInfo("pool"));
      files.addCacheDirective(
          new CacheDirectiveInfo.Builder().setPool("pool").setPath(path("/none")).build());
      hdfs.checkpoint();
      Path names = hdfs.storageOf(hdfs.nameNode());
      before = copy(names, shared.resolve("before"));
      change(hdfs);
      files.rollEdits();
      files.rollEdits();
      after = copy(names, shared.resolve("after"));

      hdfs.prepare();
      hdfs.moveStock(hdfs.nameNode(), NEW, Hdfs.STARTED);
      hdfs.checkpoint();
      byStockHadoop3 = copy(names, shared.resolve("stock"));
    }
  }

  private static void change(Hdfs hdfs) throws IOException {
    DistributedFileSystem files = hdfs.files();
    files.setOwner(path("/owner"), "other", null);
    files.setOwner(path("/group"), null, "other");
    files.setPermission(path("/mode"), new FsPermission("600"));
    files.setTimes(path("/mtime"), 7, -1);
    files.setTimes(path("/atime"), -1, 7);
    files.setReplication(path("/replication"), (short) 7);
    files.setStoragePolicy(path("/policy"), "COLD");
    files.modifyAclEntries(path("/acl"), AclEntry.parseAclSpec("user:other:r--", true));
    files.setXAttr(path("/xattr"), "user.a", "a secret".getBytes());
    hdfs.append("/append", " more");
    files.append(path("/open"));
    files.setQuota(path("/dir/quota"), 7, Long.MAX_VALUE);
    files.setQuota(path("/dir/space"), Long.MAX_VALUE, 7);
    files.setQuotaByStorageType(path("/dir/ssd"), StorageType.SSD, 7);
    files.createEncryptionZone(path("/dir/zone"), "outer");
    files.renameSnapshot(path("/dir/past"), "s", "renamed");
    files.setOwner(path("/dir/past/changed"), "other", null);
    files.delete(path("/dir/past/deleted"), false);
    files.modifyCachePool(new CachePoolInfo("pool").setLimit(7000L));
    files.modifyCacheDirective(
        new CacheDirectiveInfo.Builder().setId(1L).setReplication((short) 7).build());
    files.getDelegationToken("renewer");
  }

  @BeforeEach
  void copyStorage() throws IOException {
    storage = copy(after, directory.resolve("names"));
    checker = new Checker(directory, "--storage=" + storage);
  }

  @Test
  void theListingHasAllThatIsStoredAndNoSecret() throws Exception {
    Map<String, String> old = listingOf(before);
    Map<String, String> changed = listingOf(after);

    CHANGES.forEach(
        (name, field) -> {
          assertThat(changed.get(name)).as(name).contains(field);
          assertThat(old.getOrDefault(name, "")).as(name).doesNotContain(field);
        });
    assertThat(changed.get("/same")).isEqualTo(old.get("/same")).containsPattern("block=\\d+_\\d+");
    assertThat(changed.get("delegation key 1")).containsPattern("key=#\\p{XDigit}{16}$");
    assertThat(changed.toString()).doesNotContain("a secret");
  }

  @Test
  void aSettingThatChangesTheReplayIsFoundWithItsPath() throws Exception {
    Path conf = SiteFiles.write(directory.resolve("new"), Map.of("dfs.replication.max", "5"));

    assertThat(checker.fail(OLD, NEW, "--to-conf=" + conf))
        .endsWith("/replication has replication=5 in place of replication=7");
  }

  @Test
  void anImageOfAStockHadoop3FailsOnHadoop2() throws Exception {
    assertThat(new Checker(directory).fail(NEW, OLD, "--storage=" + byStockHadoop3))
        .contains("stock Hadoop 2.7.3 cannot load it")
        .doesNotContain("3.3.6");
  }

  @Test
  void nothingThatTheSiteFilesNameIsTouched() throws Exception {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      server.configureBlocking(false);
      String address = "localhost:" + server.socket().getLocalPort();
      Path conf =
          SiteFiles.write(
              directory.resolve("conf"),
              Map.of(
                  "fs.defaultFS", "hdfs://" + address,
                  "dfs.namenode.name.dir", storage.getParent().toString(),
                  "dfs.namenode.shared.edits.dir", "qjournal://" + address + "/id",
                  "dfs.encryption.key.provider.uri", "kms://http@" + address + "/kms",
                  "hadoop.security.key.provider.path", "kms://http@" + address + "/kms",
                  "dfs.image.compress", "true"));
      Map<Path, MD5Hash> content = contentOf(storage.getParent());

      checker.pass(OLD, NEW, "--conf=" + conf);

      assertThat(server.accept()).isNull();
      assertThat(contentOf(storage.getParent())).isEqualTo(content);
    }
  }

  @Test
  void tooLittleHeapOrDiskIsNoPass() throws Exception {
    assertThat(checker.notChecked(OLD, NEW, "--heap=8m")).contains("8 MiB is too small", "--heap");
    assertThat(checker.notChecked(OLD, NEW, "--reserve=999t")).contains("must stay free");
  }

  @Test
  void damagedStorageIsNoPass() throws Exception {
    Path image = filesIn(storage, "fsimage_\\d+").get(1);
    byte[] bytes = Files.readAllBytes(image);
    Files.write(image, Arrays.copyOf(bytes, bytes.length / 2));
    assertThat(checker.fail(OLD, NEW)).contains("2.7.3 cannot load it", "agent cannot load it");
    Files.write(image, bytes);

    Files.delete(filesIn(storage, "edits_inprogress_\\d+").get(0));
    assertThat(checker.notChecked(OLD, NEW)).contains("no segment of edits holds transaction");
    assertThat(checker.notChecked(OLD, NEW, "--storage=" + directory))
        .contains(directory + " is not a storage directory");
  }

  @Test
  void aKilledCheckEndsItsJvmsAndTheNextOneRemovesItsCopy() throws Exception {
    Process check = Cli.command(checker.arguments(OLD, NEW)).start();
    await().until(() -> loadersOf(check).size() == 2 || !check.isAlive());
    List<ProcessHandle> loaders = loadersOf(check);
    check.destroyForcibly().waitFor();

    assertThat(loaders).isNotEmpty();
    await().until(() -> loaders.stream().noneMatch(loader -> loader.info().command().isPresent()));
    Path left = filesIn(checker.work, ".*").get(0);
    assertThat(left.resolve("target/report.properties")).doesNotExist();
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(left)))
        .isEqualTo("rwx------");
    checker.notChecked(OLD, NEW, "--reserve=999t");
  }

  private static List<ProcessHandle> loadersOf(Process check) {
    return check
        .children()
        .filter(child -> child.info().commandLine().orElse("").contains("ExitOnOutOfMemoryError"))
        .toList();
  }

  private Map<String, String> listingOf(Path names) throws Exception {
    Checker keeping = new Checker(Files.createTempDirectory(directory, "kept"));
    Cli.run(keeping.arguments(OLD, NEW, "--keep", "--storage=" + names)).succeed();
    Path listing = filesIn(keeping.work, ".*").get(0).resolve("reload/listing.gz");
    Map<String, String> entries = new TreeMap<>();
    try (InputStream compressed = new GZIPInputStream(Files.newInputStream(listing))) {
      DataInputStream in = new DataInputStream(new ByteArrayInputStream(compressed.readAllBytes()));
      while (in.available() > 0) {
        ListingEntry entry = ListingEntry.readFrom(in);
        entries.put(entry.name(), entry.fields());
      }
    }
    return entries;
  }

  /** Returns the new {@code current}. */
  private static Path copy(Path current, Path to) throws IOException {
    Path copy = Files.createDirectories(to.resolve("current"));
    for (Path file : filesIn(current, ".*")) {
      Files.copy(file, copy.resolve(file.getFileName()));
    }
    return copy;
  }

  private static List<Path> filesIn(Path directory, String regex) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.filter(file -> file.getFileName().toString().matches(regex)).sorted().toList();
    }
  }

  private static Map<Path, MD5Hash> contentOf(Path directory) throws IOException {
    Map<Path, MD5Hash> content = new TreeMap<>();
    try (Stream<Path> files = Files.walk(directory)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        content.put(file, MD5Hash.digest(Files.readAllBytes(file)));
      }
    }
    return content;
  }
}
