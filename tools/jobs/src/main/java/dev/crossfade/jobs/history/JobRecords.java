package dev.crossfade.jobs.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.Login;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.record.RecordReader;
import dev.crossfade.selector.state.RecordStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.StreamCorruptedException;
import java.nio.file.AccessDeniedException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.zip.ZipException;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;

/**
 * Reads a cluster's records as the current user, in parallel and in bounded memory. Each method
 * reads past a damaged file, and then gives {@code damaged} a line for the operator that names it.
 */
public final class JobRecords {
  private static final int MAX_THREADS = 8;

  /** A thread's buffers in {@link RecurringJobs} take 24 MiB. */
  private static final long HEAP_BYTES_PER_THREAD = 64L << 20;

  private final RecordStore store;

  public JobRecords(StateDirectory state) {
    store = new RecordStore(state);
  }

  /** Where the records are. */
  public String location() {
    return store.table().toString();
  }

  /** Fills all the sums in one pass. */
  public void scan(RecordFilter filter, Consumer<String> damaged, RecordSum... sums)
      throws IOException {
    read(filter, damaged, reader -> sum(reader, filter, sums));
  }

  private static boolean sum(RecordReader reader, RecordFilter filter, RecordSum[] sums)
      throws IOException {
    List<RecordSum.Part> parts = Arrays.stream(sums).map(RecordSum::newPart).collect(toList());
    RecordLine line = reader.line();
    try {
      while (reader.next()) {
        Run run = new Run(line);
        if (filter.takes(run, line)) {
          for (RecordSum.Part part : parts) {
            part.add(run, line);
          }
        }
      }
    } finally {
      // So that all sums agree on how much of a damaged file counts.
      parts.forEach(RecordSum.Part::finish);
    }
    return true;
  }

  /** Hands over each job, also one with a single run, one at a time. */
  public void forEachJob(RecordFilter filter, Consumer<String> damaged, Consumer<JobSummary> action)
      throws IOException {
    try (RecurringJobs jobs = new RecurringJobs()) {
      scan(filter, damaged, jobs);
      jobs.forEach(action);
    }
  }

  /** Empty if it has not finished, or if its record has expired. */
  public Optional<ApplicationRecord> find(ApplicationId application, Consumer<String> damaged)
      throws IOException {
    byte[] id = application.toString().getBytes(UTF_8);
    AtomicReference<ApplicationRecord> found = new AtomicReference<>();
    // The id holds the time at which its ResourceManager started.
    read(
        RecordFilter.ALL.since(Instant.ofEpochMilli(application.getClusterTimestamp())),
        damaged,
        reader -> {
          while (reader.next()) {
            if (reader.line().has(RecordColumn.APPLICATION, id)) {
              found.set(reader.record());
              return false;
            }
          }
          return true;
        });
    return Optional.ofNullable(found.get());
  }

  /** Takes the newest file first. */
  private void read(RecordFilter filter, Consumer<String> damaged, Workers.Task<RecordReader> task)
      throws IOException {
    Login.require();
    Map<Path, String> faults = new ConcurrentSkipListMap<>();
    try {
      List<Path> files = new ArrayList<>(store.files(filter.firstDay(), filter.lastDay()));
      Collections.reverse(files);
      new Workers<>(files, file -> read(file, task, faults)).run(threads());
    } catch (AccessControlException | AccessDeniedException e) {
      throw new CrossfadeException(
          String.format(
              "user %s may not read the records of jobs in %s. Run this as the NodeManagers' user"
                  + " or the HDFS superuser, or have one of them let you read that directory",
              UserGroupInformation.getCurrentUser().getShortUserName(), store.table().getParent()),
          e);
    }
    faults.forEach(
        (file, fault) ->
            damaged.accept(
                "crossfade: records are missing, as "
                    + Printable.line(file + " is damaged: " + fault)));
  }

  /** One more than there are cores, since a thread waits for HDFS at each file. */
  private static int threads() {
    Runtime jvm = Runtime.getRuntime();
    long affordable = Math.max(1, Math.min(MAX_THREADS, jvm.maxMemory() / HEAP_BYTES_PER_THREAD));
    return Math.min((int) affordable, jvm.availableProcessors() + 1);
  }

  private boolean read(Path file, Workers.Task<RecordReader> task, Map<Path, String> faults)
      throws IOException {
    try (RecordReader reader = store.open(file)) {
      return task.run(reader);
    } catch (EOFException e) {
      faults.put(file, "it ends too early");
    } catch (ZipException
        | StreamCorruptedException
        | ChecksumException
        | BlockMissingException e) {
      faults.put(file, String.valueOf(e.getMessage()));
    } catch (FileNotFoundException expired) {
      // Its day has passed the retention since the files were listed.
    }
    return true;
  }
}
