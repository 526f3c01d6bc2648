package dev.crossfade.roll.image.loader;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/**
 * Loads the storage in its working directory, lists the namespace, and saves it if asked to. It
 * opens no port. {@link LoaderFiles} names what it reads and writes.
 */
public final class ImageLoader {
  private String task = "load it";

  private ImageLoader() {}

  /** It halts, as Hadoop leaves threads running, and shutdown hooks that are slow. */
  public static void main(String[] arguments) {
    endWithCaller();
    yieldMemory();
    ImageLoader loader = new ImageLoader();
    int exitCode = 1;
    try {
      loader.run(Arrays.asList(arguments).contains(LoaderFiles.SAVE));
      exitCode = 0;
    } catch (IOException | RuntimeException | AssertionError | StackOverflowError e) {
      exitCode = LoaderFiles.HADOOP_FAILED;
      logError("cannot " + loader.task, e);
    } catch (LinkageError e) {
      logError("does not fit the check", e);
    }
    Runtime.getRuntime().halt(exitCode);
  }

  private void run(boolean save) throws IOException {
    Path idFile = Paths.get(LoaderFiles.SNAPSHOTTABLE);
    Set<Long> snapshottable = ConcurrentHashMap.newKeySet();
    if (Files.exists(idFile)) {
      Files.readAllLines(idFile).forEach(id -> snapshottable.add(Long.valueOf(id)));
    }
    Namesystem namesystem = new Namesystem(configuration(), snapshottable);
    Files.write(idFile, snapshottable.stream().map(String::valueOf).collect(toList()));

    task = "list it";
    Properties report = new Properties();
    report.setProperty(LoaderFiles.LAST_TXID, Long.toString(namesystem.lastTxId()));
    try (ListingWriter out = new ListingWriter(Paths.get(LoaderFiles.LISTING))) {
      new TreeLister(new InodeDescriber(namesystem, snapshottable), out)
          .list(namesystem.tree().getRoot());
      SectionLister.list(namesystem, out);
      report.setProperty(LoaderFiles.ENTRIES, Long.toString(out.entries()));
      report.setProperty(LoaderFiles.DIGEST, out.digest());
    }

    if (save) {
      task = "save it";
      namesystem.save();
    }
    try (OutputStream out = Files.newOutputStream(Paths.get(LoaderFiles.REPORT))) {
      report.store(out, null);
    }
  }

  private static Configuration configuration() {
    Configuration conf = new HdfsConfiguration();
    String storage = Paths.get(LoaderFiles.STORAGE).toUri().toString();
    conf.set("dfs.namenode.name.dir", storage);
    conf.set("dfs.namenode.edits.dir", storage);
    // That thread needs a NameNode's metrics.
    conf.setBoolean("dfs.namenode.edits.asynclogging", false);
    // Else a NameNode saves a stale image by itself as it starts.
    conf.setLong("dfs.namenode.checkpoint.txns", Long.MAX_VALUE);
    conf.setInt("dfs.namenode.checkpoint.period", Integer.MAX_VALUE);
    return conf;
  }

  /** The caller holds the standard input open, so this JVM ends with it even after a kill -9. */
  private static void endWithCaller() {
    Thread watcher =
        new Thread(
            () -> {
              try {
                System.in.read();
              } catch (IOException e) {
                logError("has lost its caller", e);
              }
              Runtime.getRuntime().halt(1);
            },
            "caller-watcher");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** If the host runs out of memory, Linux is to kill this JVM, and not a real NameNode. */
  private static void yieldMemory() {
    try {
      Files.write(Paths.get("/proc/self/oom_score_adj"), "1000".getBytes(UTF_8));
    } catch (IOException e) {
      System.err.println("WARN " + e);
    }
  }

  /** In the form of Hadoop's own errors in this log. */
  private static void logError(String what, Throwable failure) {
    Throwable wrapped = failure instanceof IllegalStateException ? failure.getCause() : null;
    System.err.println("ERROR " + what);
    (wrapped == null ? failure : wrapped).printStackTrace();
  }
}
