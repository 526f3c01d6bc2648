package dev.crossfade.checks.doctor.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.util.VersionInfo;

/** The directory with a probe's input and result, and the Hadoop that each container loaded. */
public final class ProbeDirectory {
  static final String KEY = "probe.directory";

  private final FileSystem files;
  private final Path root;

  public ProbeDirectory(Configuration conf, Path root) throws IOException {
    this.root = root;
    this.files = root.getFileSystem(conf);
  }

  static ProbeDirectory ofJob(Configuration conf) throws IOException {
    return new ProbeDirectory(conf, new Path(conf.get(KEY)));
  }

  Path input() {
    return new Path(root, "input");
  }

  Path output() {
    return new Path(root, "output");
  }

  public void writeInput(String text) throws IOException {
    try (OutputStream out = files.create(input())) {
      out.write(text.getBytes(UTF_8));
    }
  }

  public String result() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IOUtils.copyBytes(files.open(new Path(output(), "part-r-00000")), bytes, 8192, true);
    return new String(bytes.toByteArray(), UTF_8);
  }

  void recordVersion() throws IOException {
    files.mkdirs(new Path(root, "versions/" + VersionInfo.getVersion()));
  }

  public Set<String> versionsLoaded() throws IOException {
    Set<String> versions = new TreeSet<>();
    for (FileStatus version : files.listStatus(new Path(root, "versions"))) {
      versions.add(version.getPath().getName());
    }
    return versions;
  }

  public void delete() throws IOException {
    files.delete(root, true);
  }

  @Override
  public String toString() {
    return root.toString();
  }
}
