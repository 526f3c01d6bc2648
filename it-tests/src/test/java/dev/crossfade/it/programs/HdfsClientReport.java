package dev.crossfade.it.programs;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsShell;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.DFSInotifyEventInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.inotify.Event;

/** Writes what this JVM's HDFS client makes of some prepared files, as a properties file. */
public final class HdfsClientReport {
  public static final int CELL = 1 << 20;
  public static final int LENGTH = 5 * CELL + 7;

  private final Properties seen = new Properties();
  private final FileSystem hdfs;

  private HdfsClientReport(FileSystem hdfs) {
    this.hdfs = hdfs;
  }

  /** The arguments are the report's file, and a file to create on HDFS. */
  public static void main(String[] arguments) throws IOException {
    HdfsClientReport report = new HdfsClientReport(FileSystem.get(new Configuration()));
    report.look(new Path(arguments[1]));
    try (OutputStream out = new FileOutputStream(arguments[0])) {
      report.seen.store(out, null);
    }
    System.exit(0);
  }

  public static byte[] content(int length) {
    byte[] bytes = new byte[length];
    new Random(1).nextBytes(bytes);
    return bytes;
  }

  private void look(Path newFile) {
    Path striped = new Path("/striped/large");
    note("getfacl", () -> shell("-getfacl", "/acl"));
    note("ls", () -> shell("-ls", "/acl").substring(0, 11));
    note(
        "mode",
        () ->
            Integer.toOctalString(hdfs.getFileStatus(new Path("/acl")).getPermission().toShort()));
    note("count", () -> hdfs.getContentSummary(new Path("/hot")).getTypeConsumed(StorageType.DISK));
    note("count by type", () -> shell("-count", "-q", "-t", "-v", "/hot"));
    note("delete below a file", () -> hdfs.delete(new Path("/acl/below"), true));
    note("open below a file", () -> hdfs.open(new Path("/acl/below")));
    note("inotify", this::eventsOfTruncatedFile);
    note("striped read", () -> verdict(hdfs.open(striped).readAllBytes(), 0, LENGTH));
    note("striped positioned read", () -> readAt(striped, CELL + 1));
    note("one cell", () -> verdict(hdfs.open(new Path("/striped/small")).readAllBytes(), 0, 100));
    note("striped checksum", () -> hdfs.getFileChecksum(striped));
    note(
        "striped hosts", () -> hdfs.getFileBlockLocations(striped, 0, LENGTH)[0].getHosts().length);
    note("write", () -> write(newFile));
  }

  private void note(String name, Callable<Object> call) {
    try {
      seen.setProperty(name, String.valueOf(call.call()));
    } catch (Exception e) {
      seen.setProperty(name, e.toString());
    }
  }

  private static String shell(String... command) throws Exception {
    PrintStream console = System.out;
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    System.setOut(new PrintStream(out, true, UTF_8));
    try {
      new FsShell(new Configuration()).run(command);
    } finally {
      System.setOut(console);
    }
    return out.toString(UTF_8);
  }

  private List<Event.EventType> eventsOfTruncatedFile() throws Exception {
    DFSInotifyEventInputStream stream = ((DistributedFileSystem) hdfs).getInotifyEventStream();
    Path file = new Path("/truncated");
    try (OutputStream out = hdfs.create(file)) {
      out.write(1);
    }
    hdfs.truncate(file, 0);
    hdfs.delete(file, false);
    List<Event.EventType> events = new ArrayList<>();
    while (!events.contains(Event.EventType.UNLINK)) {
      for (Event event : stream.take().getEvents()) {
        events.add(event.getEventType());
      }
    }
    return events;
  }

  private String readAt(Path file, int position) throws IOException {
    byte[] bytes = new byte[100];
    try (FSDataInputStream in = hdfs.open(file)) {
      in.readFully(position, bytes);
    }
    return verdict(bytes, position, bytes.length);
  }

  private static String verdict(byte[] read, int position, int length) {
    byte[] expected = Arrays.copyOfRange(content(LENGTH), position, position + length);
    return Arrays.equals(read, expected) ? "right bytes" : "wrong bytes";
  }

  private String write(Path file) throws IOException {
    try (OutputStream out = hdfs.create(file)) {
      out.write(content(LENGTH));
    }
    return "written";
  }
}
