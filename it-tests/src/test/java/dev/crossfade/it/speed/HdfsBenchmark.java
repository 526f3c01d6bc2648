package dev.crossfade.it.speed;

import static dev.crossfade.it.support.Hadoops.path;
import static dev.crossfade.it.support.Turns.millisOf;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.support.Figures;
import dev.crossfade.it.support.Turns;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.permission.AclEntry;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.security.UserGroupInformation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Times HDFS as a client sees it, over loopback. */
class HdfsBenchmark {
  private static final int JVMS = 4;
  private static final int WARM_UP_ROUNDS = 25;
  private static final int ROUNDS = 15;
  private static final int MEBIBYTES = 64;
  private static final String MEMBER = "member";
  private static final String GUARDED = "/warehouse/database/table/year/day";

  private final byte[] buffer = new byte[1 << 20];
  private final Map<Hdfs, FileSystem> asMember = new HashMap<>();

  @Test
  void run(@TempDir(factory = InMemory.class) Path directory) throws Exception {
    new Random(1).nextBytes(buffer);
    Map<Turns, Turns.Cost<Hdfs>> all = new LinkedHashMap<>();
    all.put(
        new Turns("ms for 700 NameNode calls"), hdfs -> millisOf(() -> changeNames(hdfs.files())));
    all.put(
        new Turns("ms for 500 look-ups, in 1,000 groups"), hdfs -> millisOf(() -> lookUp(hdfs)));
    all.put(new Turns("ms to write 64 MiB"), hdfs -> millisOf(() -> write(hdfs)));
    all.put(new Turns("ms to read 64 MiB"), this::timeReading);
    try (StockAndPatchedHdfs clusters = new StockAndPatchedHdfs(directory)) {
      String groups = IntStream.range(0, 1_000).mapToObj(i -> "team-" + i).collect(joining(","));
      for (Hdfs hdfs : clusters.byName.values()) {
        hdfs.sandbox().set("hadoop.user.group.static.mapping.overrides", MEMBER + "=" + groups);
      }
      clusters.start();
      for (int jvm = 0; jvm < JVMS; jvm++) {
        clusters.startFreshJvms();
        for (Hdfs hdfs : clusters.byName.values()) {
          admitMember(hdfs);
        }
        for (Turns turns : all.keySet()) {
          turns.take(clusters.byName, WARM_UP_ROUNDS, ROUNDS, all.get(turns));
        }
        for (FileSystem client : asMember.values()) {
          client.close();
        }
      }
    }
    Figures figures = new Figures("hdfs");
    for (Turns turns : all.keySet()) {
      figures.add(turns);
    }
  }

  /** Each directory's ACL names four groups, of which the user is in the last. */
  private void admitMember(Hdfs hdfs) throws IOException, InterruptedException {
    hdfs.files().mkdirs(path(GUARDED));
    String acl =
        "user::rwx,group::---,other::---,group:a:r-x,group:b:r-x,group:c:r-x,group:team-500:r-x";
    for (var directory = path(GUARDED); !directory.isRoot(); directory = directory.getParent()) {
      hdfs.files().setAcl(directory, AclEntry.parseAclSpec(acl, true));
    }
    PrivilegedExceptionAction<FileSystem> connect = hdfs::newClient;
    asMember.put(hdfs, UserGroupInformation.createRemoteUser(MEMBER).doAs(connect));
  }

  private static void changeNames(FileSystem files) throws IOException {
    for (int i = 0; i < 100; i++) {
      files.create(path("/names/file")).close();
      files.setPermission(path("/names/file"), new FsPermission("600"));
      assertThat(files.rename(path("/names/file"), path("/names/other"))).isTrue();
      assertThat(files.getFileStatus(path("/names/other")).getLen()).isZero();
      assertThat(files.listStatus(path("/names"))).hasSize(1);
      assertThat(files.delete(path("/names"), true)).isTrue();
    }
  }

  private void lookUp(Hdfs hdfs) throws IOException {
    for (int i = 0; i < 500; i++) {
      asMember.get(hdfs).getFileStatus(path(GUARDED));
    }
  }

  private void write(Hdfs hdfs) throws IOException {
    try (OutputStream out = hdfs.files().create(path("/data"))) {
      for (int i = 0; i < MEBIBYTES; i++) {
        out.write(buffer);
      }
    }
  }

  /** A new file each time, as one file's place in memory would decide every round. */
  private double timeReading(Hdfs hdfs) throws Exception {
    write(hdfs);
    return millisOf(() -> read(hdfs));
  }

  private void read(Hdfs hdfs) throws IOException {
    try (DataInputStream in = hdfs.files().open(path("/data"))) {
      for (int i = 0; i < MEBIBYTES; i++) {
        in.readFully(buffer);
      }
    }
  }
}
