package dev.crossfade.it.speed;

import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Wait;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A stock 3.3.6 HDFS, and one with every patch that came from 2.7.3 and keeps its formats. */
final class StockAndPatchedHdfs implements AutoCloseable {
  final Map<String, Hdfs> byName = new LinkedHashMap<>();

  private final Hdfs stock;
  private final Hdfs patched;

  StockAndPatchedHdfs(Path directory) throws IOException {
    stock = new Hdfs(directory.resolve("stock"));
    patched = new Hdfs(directory.resolve("patched"));
    byName.put("stock", stock);
    byName.put("patched", patched);
  }

  void start() throws IOException {
    for (Hdfs hdfs : byName.values()) {
      hdfs.sandbox().unset("dfs.blocksize");
    }
    stock.start(Hadoops.NEW);
    patched.start(Hadoops.OLD).prepare();
    patched.move(patched.nameNode(), Hadoops.NEW, Hdfs.STARTED);
    patched.move(patched.dataNode(), Hadoops.NEW);
    patched.finalizeUpgrade();
    for (Hdfs hdfs : byName.values()) {
      hdfs.checkpoint();
      for (Daemon daemon : List.of(hdfs.nameNode(), hdfs.dataNode())) {
        daemon.javaOptions(javaOptionsOf(hdfs).toArray(String[]::new)).arguments().kill();
      }
    }
  }

  /** Each JVM compiles a little differently, so one pair would not tell a few percent. */
  void startFreshJvms() throws IOException {
    for (Hdfs hdfs : byName.values()) {
      hdfs.dataNode().kill();
      hdfs.nameNode().kill();
      hdfs.nameNode().start();
      hdfs.dataNode().start();
      hdfs.sandbox().awaitWritable();
      Wait.until("a DataNode's heartbeat", () -> hdfs.files().getStatus().getRemaining() > 0);
    }
  }

  List<String> javaOptionsOf(Hdfs hdfs) {
    // A virtual machine can be slow to supply memory, which would fall into either side's time.
    List<String> server =
        List.of("-XX:TieredStopAtLevel=4", "-XX:+AlwaysPreTouch", "-Xms2g", "-Xmx2g", "-Xmn1400m");
    return hdfs == stock ? server : SubmittedJob.options(server, Hadoops.AGENT);
  }

  @Override
  public void close() throws IOException {
    try (stock) {
      patched.close();
    }
  }
}
