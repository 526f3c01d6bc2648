package dev.crossfade.patch.interop.mapreduce;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** Hadoop 3's rule that a task's container and its heap each follow from the other. */
final class TaskMemory {
  /** Only a Hadoop 3 client's job has this key. */
  private static final String HEAP_SHARE = "mapreduce.job.heap.memory-mb.ratio";

  private static final String SHARED_OPTIONS = "mapred.child.java.opts";
  private static final int USUAL_MB = 1024;

  private TaskMemory() {}

  static void derive(Configuration conf, String task) {
    String memoryKey = "mapreduce." + task + ".memory.mb";
    String optionsKey = "mapreduce." + task + ".java.opts";
    int memory = conf.getInt(memoryKey, USUAL_MB);
    if (memory > 0 && conf.get(HEAP_SHARE) == null) {
      return;
    }
    String options =
        conf.get(
            optionsKey,
            MapReduceJobs.isDefault(conf, SHARED_OPTIONS) ? "" : conf.get(SHARED_OPTIONS));
    long heap =
        heapMb(conf.get("mapreduce.admin." + task + ".child.java.opts", "") + " " + options);
    float share = conf.getFloat(HEAP_SHARE, 0.8f);
    if (memory <= 0) {
      memory = heap > 0 ? (int) Math.ceil(heap / share) : USUAL_MB;
      conf.setInt(memoryKey, memory);
    }
    conf.set(
        optionsKey, heap > 0 ? options : options + " -Xmx" + (int) Math.ceil(memory * share) + "m");
  }

  /** The last -Xmx counts. */
  private static long heapMb(String options) {
    Matcher heap = Pattern.compile("(?<!\\S)-Xmx(\\d+[kKmMgG]?)(?!\\S)").matcher(options);
    long bytes = 0;
    while (heap.find()) {
      bytes = TraditionalBinaryPrefix.string2long(heap.group(1));
    }
    return bytes >> 20;
  }
}
