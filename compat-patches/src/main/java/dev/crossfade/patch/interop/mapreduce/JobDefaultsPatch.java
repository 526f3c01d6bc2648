package dev.crossfade.patch.interop.mapreduce;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;

/**
 * Hadoop 3 changed two defaults of MapReduce.
 *
 * <p>A task's memory went from 1024 to -1, for "derive it from the heap" (MAPREDUCE-5785). Code
 * that predates this asks YARN for -1 MB, be it Hive on Tez (HIVE-24707) or a Hadoop 2
 * ApplicationMaster.
 *
 * <p>The output committer went from algorithm 1 to 2 (MAPREDUCE-6336), which leaves the output of
 * failed tasks behind. A change of runtime must not bring that on. A job.xml that says 2 still
 * wins.
 */
final class JobDefaultsPatch extends Patch {
  private static final String CONFIGURATION = "conf.Configuration";
  private static final String JOB_CONF = "mapred.JobConf";
  private static final String DERIVES_MEMORY = "parseMaximumHeapSizeMB";

  JobDefaultsPatch() {
    super(
        Declaration.interop("job-defaults")
            .upstream("MAPREDUCE-5785", "MAPREDUCE-6336", "HIVE-24707"),
        MapReduceJobs.atMasterInit(DeriveMemory.class).unless(JOB_CONF, DERIVES_MEMORY),
        new Change(CONFIGURATION, "getInt(String,int)", CallersMemory.class)
            .in(ProcessType.CONTAINER, ProcessType.CLIENT)
            .when(JOB_CONF, DERIVES_MEMORY),
        new Change(
                CONFIGURATION,
                "loadProperty(Properties,String,String,String,boolean,String[])",
                SafeCommitter.class)
            .in(ProcessType.CONTAINER, ProcessType.CLIENT)
            .when(JOB_CONF, DERIVES_MEMORY));
  }

  static final class DeriveMemory {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Configuration conf) {
      TaskMemory.derive(conf, "map");
      TaskMemory.derive(conf, "reduce");
    }
  }

  /** Hadoop 3 itself passes -1 as its fallback, and so still derives the size. */
  static final class CallersMemory {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) String key,
        @Advice.Argument(1) int fallback,
        @Advice.Return(readOnly = false) int value) {
      if (value == -1
          && fallback > 0
          && (key.equals("mapreduce.map.memory.mb") || key.equals("mapreduce.reduce.memory.mb"))) {
        value = fallback;
      }
    }
  }

  static final class SafeCommitter {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(1) String file,
        @Advice.Argument(2) String key,
        @Advice.Argument(value = 3, readOnly = false) String value) {
      if ("mapreduce.fileoutputcommitter.algorithm.version".equals(key)
          && MapReduceJobs.DEFAULTS.equals(file)) {
        value = "1";
      }
    }
  }
}
