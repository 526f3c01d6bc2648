package dev.crossfade.patch.interop.mapreduce;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;
import org.apache.hadoop.conf.Configuration;

/** What several patches ask about a job. */
final class MapReduceJobs {
  static final String MASTER = "mapreduce.v2.app.MRAppMaster";

  static final String DEFAULTS = "mapred-default.xml";

  private MapReduceJobs() {}

  /** It runs as the job's user, before anything has read the job's configuration. */
  static Change atMasterInit(Class<?> advice) {
    return new Change(MASTER, "serviceInit(Configuration)", advice)
        .in(ProcessType.CONTAINER)
        .when(MASTER);
  }

  /** Whether nobody chose the value. A job.xml repeats its client's defaults, with their source. */
  static boolean isDefault(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return conf.get(key) == null
        || (sources != null && sources.length > 0 && sources[0].equals(DEFAULTS));
  }
}
