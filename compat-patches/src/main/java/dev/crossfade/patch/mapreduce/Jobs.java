package dev.crossfade.patch.mapreduce;

import org.apache.hadoop.conf.Configuration;

/** What several patches ask about a job. */
final class Jobs {
  static final String MASTER = "mapreduce.v2.app.MRAppMaster";

  /** It runs as the job's user, before anything has read the job's configuration. */
  static final String MASTER_INIT = "serviceInit(Configuration)";

  static final String DEFAULTS = "mapred-default.xml";

  private Jobs() {}

  /** Whether nobody chose the value. A job.xml repeats its client's defaults, with their source. */
  static boolean isDefault(Configuration conf, String key) {
    String[] sources = conf.getPropertySources(key);
    return conf.get(key) == null
        || (sources != null && sources.length > 0 && sources[0].equals(DEFAULTS));
  }
}
