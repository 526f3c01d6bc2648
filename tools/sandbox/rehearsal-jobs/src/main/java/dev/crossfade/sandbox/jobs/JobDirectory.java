package dev.crossfade.sandbox.jobs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.VersionInfo;

/** The directory on HDFS through which a rehearsal feeds, holds and checks one application. */
public final class JobDirectory {
  static final String KEY = "rehearsal.directory";

  private final FileSystem files;
  private final Path root;

  public JobDirectory(Configuration conf, String path) throws IOException {
    this.root = new Path(path);
    this.files = root.getFileSystem(conf);
  }

  static JobDirectory ofJob(Configuration conf) throws IOException {
    return new JobDirectory(conf, conf.get(KEY));
  }

  public FileSystem files() {
    return files;
  }

  public Path root() {
    return root;
  }

  public Path input() {
    return new Path(root, "input");
  }

  public Path output() {
    return new Path(root, "output");
  }

  /** The one file that holds the result. */
  public Path result() {
    return new Path(output(), "part-r-00000");
  }

  /** While this exists, map tasks wait. */
  public Path hold() {
    return new Path(root, "hold");
  }

  public String read(Path file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IOUtils.copyBytes(files.open(file), bytes, 8192, true);
    return new String(bytes.toByteArray(), UTF_8);
  }

  /** Records that this container ran, and on which Hadoop. */
  void recordVersion(String role) throws IOException {
    String name = String.join(",", role, VersionInfo.getVersion(), System.getenv("CONTAINER_ID"));
    files.mkdirs(new Path(root, "witnesses/" + name));
  }

  /** The versions of the Hadoop classes that its containers have loaded. */
  public Set<String> versionsLoaded() throws IOException {
    return witnesses().map(fields -> fields[1]).collect(Collectors.toCollection(TreeSet::new));
  }

  public long mapsStarted() throws IOException {
    return witnesses().filter(fields -> fields[0].equals("map")).count();
  }

  private Stream<String[]> witnesses() throws IOException {
    Path directory = new Path(root, "witnesses");
    return files.exists(directory)
        ? Stream.of(files.listStatus(directory))
            .map(entry -> entry.getPath().getName().split(",", -1))
        : Stream.empty();
  }
}
