package dev.crossfade.it.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ContentSummary;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FsServerDefaults;
import org.apache.hadoop.fs.Options.Rename;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DFSInotifyEventInputStream;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.inotify.EventBatch;

/** Calls that programs make. They read the files that {@code hdfs.txt} leaves. */
@SuppressWarnings("deprecation") // A Hadoop 2 program has no other way to see the permission bits.
final class FileSystemProbes {
  private static final Path WORDS = new Path("/files/words");
  private static final Path MISSING = new Path("/files/missing");
  private static final Path BELOW_FILE = new Path("/files/words/below");
  private static final int MEGABYTE = 1 << 20;

  private final Transcript transcript;
  private final Configuration conf;
  private final DistributedFileSystem hdfs;
  private final FileContext context;

  FileSystemProbes(Transcript transcript, Configuration conf) throws IOException {
    this.transcript = transcript;
    this.conf = conf;
    this.hdfs = (DistributedFileSystem) FileSystem.get(conf);
    this.context = FileContext.getFileContext(new Configuration(conf));
  }

  void run(String webAddress) throws IOException {
    FileSystem web = FileSystem.get(URI.create(webAddress), conf);
    transcript.call("write and read in a zone", this::encryptAndDecrypt);
    listings("", hdfs);
    listings("webhdfs ", web);
    summaries();
    metadata();
    writes();
    refusals("", hdfs);
    refusals("webhdfs ", web);
    otherRefusals();
  }

  /** After Java 8, Hadoop 2.7 fails to free an encrypted stream's buffers once it has closed. */
  private String encryptAndDecrypt() throws IOException {
    Path file = new Path("/zone/words");
    try {
      write(file.toString(), "secret");
    } catch (NoSuchMethodError e) {
      if (!hdfs.isFileClosed(file)) {
        throw e;
      }
    }
    return new String(hdfs.open(file).readAllBytes(), UTF_8);
  }

  private void listings(String prefix, FileSystem fs) {
    for (String name : List.of("/acl", "/acl/.snapshot/first", "/zone")) {
      Path directory = new Path(name);
      transcript.call(prefix + "listStatus " + name, () -> describe(fs.listStatus(directory)));
      transcript.call(
          prefix + "listLocatedStatus " + name, () -> describe(fs.listLocatedStatus(directory)));
    }
    for (String name : List.of("/files/words", "/acl/file", "/zone", "/zone/words")) {
      transcript.call(
          prefix + "getFileStatus " + name, () -> describe(fs.getFileStatus(new Path(name))));
    }
    transcript.call(
        prefix + "globStatus", () -> describe(fs.globStatus(new Path("/{acl,zone}/[fw]*"))));
    transcript.call(prefix + "getAclStatus", () -> fs.getAclStatus(new Path("/acl/inherit")));
    transcript.call(prefix + "listXAttrs", () -> new TreeSet<>(fs.listXAttrs(WORDS)));
    transcript.call(
        prefix + "getFileBlockLocations",
        () -> Arrays.toString(fs.getFileBlockLocations(WORDS, 0, 1)));
    transcript.call(prefix + "getHomeDirectory", fs::getHomeDirectory);
    transcript.call(prefix + "exists below a file", () -> fs.exists(BELOW_FILE));
    transcript.call(prefix + "delete a missing file", () -> fs.delete(MISSING, false));
    transcript.call(prefix + "delete below a file", () -> fs.delete(BELOW_FILE, false));
    transcript.call(prefix + "rename a missing file", () -> fs.rename(MISSING, new Path("/b")));
    transcript.call(
        prefix + "rename onto a file", () -> fs.rename(new Path("/files/empty"), WORDS));
    transcript.call(
        prefix + "setReplication of a folder",
        () -> fs.setReplication(new Path("/files"), (short) 2));
  }

  private void summaries() {
    for (String name : List.of("/files", "/hot", "/hot/words", "/typed")) {
      transcript.call(
          "getContentSummary " + name, () -> describe(hdfs.getContentSummary(new Path(name))));
    }
  }

  private void metadata() {
    transcript.call("FileContext.listStatus", () -> describe(context.listStatus(new Path("/acl"))));
    transcript.call(
        "FileContext.getFileLinkStatus",
        () -> describe(context.getFileLinkStatus(new Path("/acl/file"))));
    transcript.call("listFiles", () -> describe(hdfs.listFiles(new Path("/acl/inherit"), true)));
    transcript.call("getEZForPath", () -> hdfs.getEZForPath(new Path("/zone/words")).getPath());
    transcript.call("getEZForPath outside a zone", () -> hdfs.getEZForPath(WORDS));
    transcript.call("getEZForPath of a missing file", () -> hdfs.getEZForPath(MISSING));
    transcript.call("getDelegationToken", () -> hdfs.getDelegationToken("alice"));
    transcript.call("listCorruptFileBlocks", () -> hdfs.listCorruptFileBlocks(WORDS).hasNext());
    transcript.call(
        "getServerDefaults",
        () -> {
          FsServerDefaults defaults = hdfs.getServerDefaults(WORDS);
          return List.of(
              defaults.getBlockSize(),
              defaults.getBytesPerChecksum(),
              defaults.getChecksumType(),
              defaults.getReplication(),
              defaults.getTrashInterval(),
              defaults.getWritePacketSize());
        });
    transcript.call(
        "setTimes",
        () -> {
          hdfs.setTimes(WORDS, 1000, 2000);
          FileStatus status = hdfs.getFileStatus(WORDS);
          return List.of(status.getModificationTime(), status.getAccessTime());
        });
  }

  private void writes() {
    transcript.call(
        "concat",
        () -> {
          Path target = write("/calls/head", "head ");
          hdfs.concat(target, new Path[] {write("/calls/tail", "tail")});
          return read(target) + " " + hdfs.getFileChecksum(target);
        });
    transcript.call(
        "truncate at a block boundary",
        () -> {
          Path file = new Path("/calls/blocks");
          try (OutputStream out = hdfs.create(file, false, 4096, (short) 1, MEGABYTE)) {
            out.write(new byte[2 * MEGABYTE + 1]);
          }
          return hdfs.getFileChecksum(file)
              + " "
              + hdfs.truncate(file, MEGABYTE)
              + " "
              + hdfs.getFileChecksum(file);
        });
    transcript.call(
        "append and hflush",
        () -> {
          Path file = write("/calls/open", "closed ");
          try (FSDataOutputStream out = hdfs.append(file)) {
            out.write("flushed".getBytes(UTF_8));
            out.hflush();
            return List.of(read(file), hdfs.isFileClosed(file), hdfs.getFileStatus(file).getLen());
          }
        });
    transcript.call("recoverLease", () -> hdfs.recoverLease(new Path("/calls/open")));
    transcript.call(
        "FileContext.rename with overwrite",
        () -> {
          context.rename(write("/calls/new", "new"), write("/calls/old", "old"), Rename.OVERWRITE);
          return read(new Path("/calls/old"));
        });
    transcript.call("inotify of a write", () -> eventsOf(() -> write("/calls/watched", "text")));
    transcript.call(
        "inotify of a truncate",
        () -> eventsOf(() -> hdfs.truncate(new Path("/calls/watched"), 0)));
  }

  private void refusals(String prefix, FileSystem fs) {
    transcript.refusal(prefix + "open a missing file", () -> fs.open(MISSING).read());
    transcript.refusal(prefix + "open a folder", () -> fs.open(new Path("/files")).read());
    transcript.refusal(prefix + "open below a file", () -> fs.open(BELOW_FILE).read());
    transcript.refusal(
        prefix + "create an existing file", done(() -> fs.create(WORDS, false).close()));
    transcript.refusal(prefix + "create below a file", done(() -> fs.create(BELOW_FILE).close()));
    transcript.refusal(
        prefix + "rename below a file", () -> fs.rename(new Path("/files/empty"), BELOW_FILE));
    transcript.refusal(prefix + "mkdirs below a file", () -> fs.mkdirs(BELOW_FILE));
    transcript.refusal(prefix + "append to a missing file", done(() -> fs.append(MISSING).close()));
    transcript.refusal(prefix + "delete a full folder", () -> fs.delete(new Path("/files"), false));
    transcript.refusal(
        prefix + "getContentSummary of a missing file", () -> fs.getContentSummary(MISSING));
    transcript.refusal(prefix + "getAclStatus of a missing file", () -> fs.getAclStatus(MISSING));
    transcript.refusal(
        prefix + "getXAttr of a missing name", () -> fs.getXAttr(WORDS, "user.missing"));
  }

  private void otherRefusals() {
    transcript.refusal(
        "mkdirs with a long name", () -> hdfs.mkdirs(new Path("/" + "n".repeat(256))));
    transcript.refusal(
        "create with a small block",
        () -> hdfs.create(new Path("/calls/small"), false, 4096, (short) 1, 512));
    transcript.refusal(
        "concat across folders",
        done(() -> hdfs.concat(new Path("/calls/head"), new Path[] {WORDS})));
    transcript.refusal(
        "FileContext.rename onto a file",
        done(() -> context.rename(new Path("/calls/old"), WORDS)));
    transcript.refusal(
        "FileContext.mkdir without a parent",
        done(() -> context.mkdir(new Path(MISSING, "below"), FsPermission.getDefault(), false)));
    transcript.refusal(
        "access as alice",
        () ->
            Transcript.as(
                "alice", done(() -> FileSystem.get(conf).access(WORDS, FsAction.WRITE))::call));
    transcript.refusal(
        "exists below a file as alice",
        () -> Transcript.as("alice", () -> FileSystem.get(conf).exists(BELOW_FILE)));
    transcript.refusal(
        "append to a file that is open",
        () -> {
          try (OutputStream first = hdfs.create(new Path("/calls/leased"))) {
            first.flush();
            return hdfs.append(new Path("/calls/leased"));
          }
        });
  }

  private List<String> eventsOf(Callable<?> change) throws Exception {
    DFSInotifyEventInputStream stream = hdfs.getInotifyEventStream();
    change.call();
    List<String> events = new ArrayList<>();
    for (EventBatch batch = stream.poll(); batch != null; batch = stream.poll()) {
      Arrays.stream(batch.getEvents()).forEach(event -> events.add(event.getEventType().name()));
    }
    return events;
  }

  private Path write(String name, String text) throws IOException {
    try (OutputStream out = hdfs.create(new Path(name))) {
      out.write(text.getBytes(UTF_8));
    }
    return new Path(name);
  }

  private String read(Path file) throws IOException {
    try (InputStream in = hdfs.open(file)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }

  private static String describe(RemoteIterator<? extends FileStatus> listing) throws IOException {
    List<FileStatus> all = new ArrayList<>();
    while (listing.hasNext()) {
      all.add(listing.next());
    }
    return describe(all.toArray(FileStatus[]::new));
  }

  private static String describe(FileStatus... all) {
    return Arrays.stream(all)
        .map(
            status ->
                "%s %s %s:%s length=%d replication=%d acl=%b encrypted=%b"
                    .formatted(
                        status.getPath().toUri().getPath(),
                        status.getPermission(),
                        status.getOwner(),
                        status.getGroup(),
                        status.getLen(),
                        status.getReplication(),
                        status.getPermission().getAclBit(),
                        status.isEncrypted()))
        .collect(joining("\n"));
  }

  private static String describe(ContentSummary summary) {
    return summary
        + Arrays.stream(StorageType.values())
            .map(
                type ->
                    "\n%s %d of %d"
                        .formatted(type, summary.getTypeConsumed(type), summary.getTypeQuota(type)))
            .collect(joining());
  }

  private static Callable<String> done(Action action) {
    return () -> {
      action.run();
      return "done";
    };
  }

  private interface Action {
    void run() throws IOException;
  }
}
