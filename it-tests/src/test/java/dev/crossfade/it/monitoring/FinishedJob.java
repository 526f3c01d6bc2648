package dev.crossfade.it.monitoring;

import dev.crossfade.patch.common.PrivateMembers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.TaskID;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.jobhistory.AMStartedEvent;
import org.apache.hadoop.mapreduce.jobhistory.EventWriter;
import org.apache.hadoop.mapreduce.jobhistory.HistoryEvent;
import org.apache.hadoop.mapreduce.jobhistory.JobFinishedEvent;
import org.apache.hadoop.mapreduce.jobhistory.JobInitedEvent;
import org.apache.hadoop.mapreduce.jobhistory.JobSubmittedEvent;
import org.apache.hadoop.mapreduce.jobhistory.MapAttemptFinishedEvent;
import org.apache.hadoop.mapreduce.jobhistory.ReduceAttemptFinishedEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskAttemptStartedEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskFinishedEvent;
import org.apache.hadoop.mapreduce.jobhistory.TaskStartedEvent;
import org.apache.hadoop.yarn.api.records.ContainerId;

/** The history files of a job with one map and one reduce, as its ApplicationMaster leaves them. */
final class FinishedJob {
  private static final long TIME = System.currentTimeMillis();
  private static final String DONE = "SUCCEEDED";
  private static final String HOST = "localhost";
  private static final ContainerId CONTAINER = ContainerId.fromString("container_1_0001_01_000001");

  static final JobID ID = new JobID("1", 1);
  static final TaskAttemptID MAP = new TaskAttemptID(new TaskID(ID, TaskType.MAP, 0), 0);
  static final TaskAttemptID REDUCE = new TaskAttemptID(new TaskID(ID, TaskType.REDUCE, 0), 0);

  private FinishedJob() {}

  static void writeTo(Path intermediate) throws IOException {
    Path directory = Files.createDirectories(intermediate.resolve("alice"));
    Files.writeString(
        directory.resolve(ID + "_conf.xml"),
        "<configuration><property><name>a</name><value>b</value></property></configuration>");
    String name = "%s-%d-alice-words-%2$d-1-1-%s-default-%2$d.jhist".formatted(ID, TIME, DONE);
    var out = new FSDataOutputStream(Files.newOutputStream(directory.resolve(name)), null);
    EventWriter writer = new EventWriter(out, EventWriter.WriteMode.JSON);
    for (HistoryEvent event : events()) {
      PrivateMembers.call(EventWriter.class, writer, "write", event);
    }
    writer.close();
  }

  private static List<HistoryEvent> events() {
    Counters counters = new Counters();
    counters.findCounter(TaskCounter.SPILLED_RECORDS).increment(1);
    List<HistoryEvent> events = new ArrayList<>();
    events.add(
        new AMStartedEvent(CONTAINER.getApplicationAttemptId(), TIME, CONTAINER, HOST, 1, 2, TIME));
    events.add(new JobSubmittedEvent(ID, "words", "alice", TIME, "job.xml", Map.of(), "default"));
    events.add(new JobInitedEvent(ID, TIME, 1, 1, "INITED", false));
    for (TaskAttemptID attempt : List.of(MAP, REDUCE)) {
      TaskType type = attempt.getTaskType();
      events.add(new TaskStartedEvent(attempt.getTaskID(), TIME, type, ""));
      events.add(new TaskAttemptStartedEvent(attempt, type, TIME, HOST, 2, 3, CONTAINER, "", ""));
      events.add(
          type == TaskType.MAP
              ? new MapAttemptFinishedEvent(
                  attempt, type, DONE, TIME, TIME, HOST, 1, "/rack", "", counters, null)
              : new ReduceAttemptFinishedEvent(
                  attempt, type, DONE, TIME, TIME, TIME, HOST, 1, "/rack", "", counters, null));
      events.add(new TaskFinishedEvent(attempt.getTaskID(), attempt, TIME, type, DONE, counters));
    }
    events.add(new JobFinishedEvent(ID, TIME, 1, 1, 0, 0, 0, 0, counters, counters, counters));
    return events;
  }
}
