package dev.crossfade.patch.interop.mapreduce;

import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapreduce.FileSystemCounter;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.jspecify.annotations.Nullable;

/** Hadoop's own counters travel by their position in an enum, and Hadoop 3 has more of them. */
@SuppressWarnings("EnumOrdinal")
final class CounterNumbers {
  private CounterNumbers() {}

  /** A copy whose counters sit at the positions that the other side gives them. */
  static Counters translate(Counters counters, boolean toOld) {
    Counters result = new Counters();
    for (Counters.Group group : counters) {
      Counters.Group copy = result.addGroup(group.getName(), group.getDisplayName());
      for (Counters.Counter counter : group) {
        String name = nameFor(group.getName(), counter.getName(), toOld);
        if (name != null) {
          copy.addCounter(name, counter.getDisplayName(), counter.getValue());
        }
      }
    }
    return result;
  }

  /** Null for a counter that Hadoop 2 lacks. */
  private static @Nullable String nameFor(String group, String name, boolean toOld) {
    if (group.equals(TaskCounter.class.getName())) {
      return TaskCounter.valueOf(name).ordinal() <= TaskCounter.COMMITTED_HEAP_BYTES.ordinal()
          ? name
          : null;
    }
    if (group.equals(FileSystemCounter.class.getName())) {
      FileSystemCounter kind = FileSystemCounter.valueOf(name.substring(name.indexOf('_') + 1));
      return kind.ordinal() <= FileSystemCounter.WRITE_OPS.ordinal() ? name : null;
    }
    return group.equals(JobCounter.class.getName()) ? jobCounterFor(name, toOld) : name;
  }

  /** Hadoop 3 put its new job counters in the middle. */
  private static @Nullable String jobCounterFor(String name, boolean toOld) {
    int position = JobCounter.valueOf(name).ordinal();
    int firstNew = JobCounter.TASKS_REQ_PREEMPT.ordinal();
    int shift = JobCounter.MILLIS_MAPS.ordinal() - firstNew;
    if (position < firstNew) {
      return name;
    }
    int moved = toOld ? position - shift : position + shift;
    return moved < firstNew ? null : JobCounter.values()[moved].name();
  }
}
