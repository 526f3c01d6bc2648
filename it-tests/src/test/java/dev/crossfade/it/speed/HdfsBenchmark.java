package dev.crossfade.it.speed;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Sample;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Distribution;
import dev.crossfade.sandbox.Wait;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times HDFS over loopback, on stock 3.3.6 and on one that came from 2.7.3 with every patch. A
 * second stock one shows how much two clusters differ anyway.
 */
class HdfsBenchmark {
  private static final int WARM_UP_ROUNDS = 25;
  private static final int ROUNDS = 40;
  private static final int MEBIBYTES = 64;
  private static final String FULL_JIT = "-XX:TieredStopAtLevel=4";

  private final byte[] buffer = new byte[1 << 20];

  private interface Work {
    void on(DistributedFileSystem files) throws IOException;
  }

  @Test
  void run(@TempDir Path folder) throws Exception {
    new Random(1).nextBytes(buffer);
    try (Hdfs stock = new Hdfs(folder.resolve("stock"));
        Hdfs twin = new Hdfs(folder.resolve("twin"));
        Hdfs patched = new Hdfs(folder.resolve("patched"))) {
      List<DistributedFileSystem> clusters =
          List.of(start(stock, Hadoops.NEW), start(twin, Hadoops.NEW), start(patched, Hadoops.OLD));
      Files.writeString(
          Path.of("target/hdfs.txt"),
          measure("700 NameNode calls", clusters, HdfsBenchmark::changeNames)
              + measure("write 64 MiB", clusters, this::write)
              + measure("read 64 MiB", clusters, this::read));
    }
  }

  private static DistributedFileSystem start(Hdfs hdfs, Distribution from) throws IOException {
    // The disk's own noise would hide any cost.
    hdfs.sandbox().set("dfs.namenode.edits.noeditlogchannelflush", "true").unset("dfs.blocksize");
    hdfs.start(from);
    boolean upgrades = from.equals(Hadoops.OLD);
    if (upgrades) {
      hdfs.prepare();
      hdfs.move(hdfs.nameNode(), Hadoops.NEW, Hdfs.STARTED);
      hdfs.move(hdfs.dataNode(), Hadoops.NEW);
      hdfs.finalizeUpgrade();
    }
    for (Daemon daemon : List.of(hdfs.nameNode(), hdfs.dataNode())) {
      daemon.javaOptions(
          upgrades ? new String[] {FULL_JIT, Hadoops.AGENT} : new String[] {FULL_JIT});
      daemon.arguments().restart();
    }
    hdfs.sandbox().awaitWritable();
    Wait.until("a DataNode's heartbeat", () -> hdfs.files().getStatus().getRemaining() > 0);
    return hdfs.files();
  }

  private static String measure(String title, List<DistributedFileSystem> clusters, Work work)
      throws IOException {
    Sample millis = new Sample();
    Sample twin = new Sample();
    Sample patched = new Sample();
    for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
      double[] nanos = new double[clusters.size()];
      for (int turn = 0; turn < nanos.length; turn++) {
        int next = Math.floorMod(round + turn, nanos.length);
        long start = System.nanoTime();
        work.on(clusters.get(next));
        nanos[next] = System.nanoTime() - start;
      }
      if (round >= 0) {
        millis.add(nanos[0] / 1e6);
        twin.add(100 * nanos[0] / nanos[1]);
        patched.add(100 * nanos[0] / nanos[2]);
      }
    }
    return "%s: stock %s ms; speed in %% of that: second stock %s, patched %s%n"
        .formatted(title, millis, twin, patched);
  }

  private static void changeNames(DistributedFileSystem files) throws IOException {
    for (int i = 0; i < 100; i++) {
      files.create(path("/names/file")).close();
      files.setPermission(path("/names/file"), new FsPermission("600"));
      assertThat(files.rename(path("/names/file"), path("/names/other"))).isTrue();
      assertThat(files.getFileStatus(path("/names/other")).getLen()).isZero();
      assertThat(files.listStatus(path("/names"))).hasSize(1);
      assertThat(files.delete(path("/names"), true)).isTrue();
    }
  }

  private void write(DistributedFileSystem files) throws IOException {
    try (OutputStream out = files.create(path("/data"))) {
      for (int i = 0; i < MEBIBYTES; i++) {
        out.write(buffer);
      }
    }
  }

  private void read(DistributedFileSystem files) throws IOException {
    try (DataInputStream in = files.open(path("/data"))) {
      for (int i = 0; i < MEBIBYTES; i++) {
        in.readFully(buffer);
      }
    }
  }
}
