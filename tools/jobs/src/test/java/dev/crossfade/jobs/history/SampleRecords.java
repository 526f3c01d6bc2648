package dev.crossfade.jobs.history;

import static java.util.stream.Collectors.groupingBy;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Basis;
import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.FailureCause;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordWriter;
import dev.crossfade.selector.record.Result;
import dev.crossfade.selector.state.RecordStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;

/** Writes records into a state directory, as the nodes would. */
public final class SampleRecords {
  public static final FailureCause LINKAGE =
      new FailureCause(
          "java.lang.NoSuchMethodError", "com.google.common.base.Objects.firstNonNull");
  public static final FailureCause OTHER =
      new FailureCause("java.io.IOException", "no input for hour 17");

  public final StateDirectory state;
  private final List<ApplicationRecord.Builder> unwritten = new ArrayList<>();
  private int applications;
  private int files;

  public SampleRecords(Path directory) {
    this(new StateDirectory(settingsFor(directory)));
  }

  public SampleRecords(StateDirectory state) {
    this.state = state;
  }

  private static Configuration settingsFor(Path directory) {
    Configuration conf = new Configuration();
    conf.set(Names.STATE_DIR, directory.toUri().toString());
    return conf;
  }

  /** A successful run of a minute, which the policy has sent to hadoop2 or hadoop3. */
  public static ApplicationRecord.Builder run(
      int number, String user, String name, String runtime, Instant finished) {
    return ApplicationRecord.builder()
        .set(RecordColumn.APPLICATION, "application_1700000000000_%04d".formatted(number))
        .set(RecordColumn.USER_NAME, user)
        .set(RecordColumn.QUEUE, "root.default")
        .set(RecordColumn.NAME, name)
        .set(RecordColumn.TYPE, "MAPREDUCE")
        .set(RecordColumn.RUNTIME, runtime)
        .set(RecordColumn.HADOOP, runtime.equals("hadoop2") ? "2.7.3" : "3.3.6")
        .set(RecordColumn.BASIS, Basis.POLICY)
        .set(RecordColumn.RESULT, Result.SUCCEEDED)
        .set(RecordColumn.FINISHED_MS, finished.toEpochMilli())
        .set(RecordColumn.DURATION_MS, 60_000)
        .set(RecordColumn.MB_SECONDS, 7_372_800)
        .set(RecordColumn.VCORE_SECONDS, 3_600)
        .set(RecordColumn.JOB, RecurringJob.format(RecurringJob.keyOf(user, name)));
  }

  public static ApplicationRecord.Builder fail(ApplicationRecord.Builder run, FailureCause cause) {
    return run.set(RecordColumn.RESULT, Result.FAILED).cause(cause);
  }

  /** Adds such a {@link #run}, which the caller may change until {@link #write}. */
  public ApplicationRecord.Builder add(String user, String name, String runtime, Instant finished) {
    unwritten.add(run(++applications, user, name, runtime, finished));
    return unwritten.get(unwritten.size() - 1);
  }

  /** Writes a file for each day of the runs that were added since the last call. */
  public void write() throws IOException {
    var byDay =
        unwritten.stream()
            .map(ApplicationRecord.Builder::build)
            .collect(groupingBy(record -> RecordStore.dayOf(record.finished())));
    unwritten.clear();
    files++;
    for (var day : byDay.entrySet()) {
      RecordWriter writer = new RecordWriter();
      for (ApplicationRecord record : day.getValue()) {
        writer.write(record);
      }
      new RecordStore(state).add(day.getKey(), files, writer.finish());
    }
  }
}
