package dev.crossfade.it.differential;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.OutputStream;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;

/** Runs {@code hadoop fs} on new files. It links on every release, and uses no test library. */
public final class ShellProbes {
  private ShellProbes() {}

  /** Takes the file for the transcript, HDFS's address, a new local directory, and the scripts. */
  public static void main(String[] arguments) throws Exception {
    java.nio.file.Path here = java.nio.file.Path.of(arguments[2]);
    String there = "/" + here.getFileName();
    Configuration conf = new Configuration();
    conf.set("fs.defaultFS", arguments[1]);
    conf.set("fs.viewfs.mounttable.default.link./mounted", arguments[1] + there);
    conf.setClass("fs.slow.impl", TimingOut.class, FileSystem.class);
    writeLocalFiles(here, conf);
    prepare((DistributedFileSystem) FileSystem.get(conf), there);

    Transcript transcript = new Transcript();
    Script script = new Script(transcript, conf, Map.of("here", "file://" + here, "there", there));
    for (String name : List.of(arguments).subList(3, arguments.length)) {
      script.run(name, "");
    }
    transcript.write(java.nio.file.Path.of(arguments[0]));
  }

  private static void writeLocalFiles(java.nio.file.Path here, Configuration conf)
      throws IOException {
    Files.createDirectories(here.resolve("tree/sub"));
    for (String name : List.of("b", "sub/m", "sub/zz", "a", "sub/kkk", "c")) {
      Files.writeString(here.resolve("tree/" + name), name + "\n");
    }
    Files.writeString(here.resolve("tree/large"), "0123456789\n".repeat(300));
    Files.createFile(here.resolve("empty"));
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(here.resolve("text.gz")))) {
      out.write("packed\n".getBytes(ISO_8859_1));
    }
    try (SequenceFile.Writer pairs =
        SequenceFile.createWriter(
            conf,
            SequenceFile.Writer.file(new Path(here.resolve("pairs.seq").toUri())),
            SequenceFile.Writer.keyClass(Text.class),
            SequenceFile.Writer.valueClass(IntWritable.class))) {
      pairs.append(new Text("key"), new IntWritable(7));
    }
    // A header with the schema, and one block with the numbers 1 and 2.
    String marker = "0123456789abcdef";
    String avro = "Obj\1\2\26avro.schema\12\"int\"\0" + marker + "\4\4\2\4" + marker;
    Files.writeString(here.resolve("numbers.avro"), avro, ISO_8859_1);
    FileTime past = FileTime.from(Instant.parse("2001-02-03T04:05:06Z"));
    try (Stream<java.nio.file.Path> files = Files.walk(here)) {
      for (java.nio.file.Path file : files.toList()) {
        Files.setLastModifiedTime(file, past);
      }
    }
  }

  private static void prepare(DistributedFileSystem hdfs, String there) throws IOException {
    // Hadoop 3 aligns each hundred entries by themselves.
    for (int i = 0; i <= 100; i++) {
      hdfs.mkdirs(new Path(there + "/many/" + "%03d".formatted(i)));
    }
    hdfs.setOwner(new Path(there + "/many/100"), "an-owner-with-a-long-name", null);
    hdfs.mkdirs(new Path(there + "/private"), new FsPermission((short) 0700));
    Path quota = new Path(there + "/quota");
    hdfs.mkdirs(quota);
    hdfs.setQuota(quota, 10, 1 << 20);
    hdfs.allowSnapshot(quota);
  }

  /** A file system whose server does not answer. */
  public static final class TimingOut extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("slow:///");
    }

    @Override
    public FileStatus getFileStatus(Path path) throws IOException {
      throw new SocketTimeoutException("No answer");
    }
  }
}
