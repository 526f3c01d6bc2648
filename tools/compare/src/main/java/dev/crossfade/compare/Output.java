package dev.crossfade.compare;

import dev.crossfade.cluster.message.MemoryShortage;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** The data files below an output path, as they were when it was listed. */
final class Output {
  private static final int THREADS = 8;

  /** The part of a name that depends on which task wrote the file. */
  private static final Pattern TASK = Pattern.compile("(-[mr])?-\\d{5,}\\b.*|^\\d{6}_\\d+.*");

  private final Configuration conf;
  private final FileSystem files;
  private final Path root;

  /** Each file, with the name of the set of records that it is a part of. */
  private final Map<FileStatus, String> parts = new LinkedHashMap<>();

  private final Set<String> stamps = new HashSet<>();

  Output(Path root, Configuration conf) throws IOException {
    this.conf = conf;
    this.files = root.getFileSystem(conf);
    this.root = root;
    if (files.exists(root)) {
      list(files.getFileStatus(root), "");
    }
  }

  private void list(FileStatus entry, String set) throws IOException {
    if (entry.isFile()) {
      parts.put(entry, set);
      stamps.add(entry.getPath() + " " + entry.getLen() + " " + entry.getModificationTime());
      return;
    }
    for (FileStatus child : files.listStatus(entry.getPath())) {
      String name = child.getPath().getName();
      // Hadoop's readers pass over these, but not over a partition such as _day=1.
      if (!name.startsWith(".") && (!name.startsWith("_") || name.contains("="))) {
        list(child, set + (child.isFile() ? TASK.matcher(name).replaceFirst("") : name + "/"));
      }
    }
  }

  boolean isEmpty() {
    return parts.isEmpty();
  }

  boolean hasChanged() throws IOException {
    return !stamps.equals(new Output(root, conf).stamps);
  }

  /**
   * Passes each record to the sink, from several threads. Returns whether all were text or in
   * SequenceFiles.
   */
  boolean read(RecordFile.Sink sink) throws IOException {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      List<Callable<Boolean>> reads = new ArrayList<>();
      parts.forEach(
          (file, set) ->
              reads.add(() -> new RecordFile(files, file.getPath(), set, conf).read(sink)));
      boolean known = true;
      for (Future<Boolean> read : threads.invokeAll(reads)) {
        known &= read.get();
      }
      return known;
    } catch (ExecutionException e) {
      String cause = MemoryShortage.behind(e).orElse(String.valueOf(e.getCause()));
      throw new IOException("cannot read the records in " + root + ": " + cause, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      threads.shutdownNow();
    }
  }
}
