package dev.crossfade.patch.extras.diagnostics;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;

/** Where a MapReduce job's diagnostics can still be added to. */
final class FailedJobs {
  private static final String JOB = "mapreduce.v2.app.job.impl.JobImpl";

  private FailedJobs() {}

  /** From here they go to the job's client, its history file and the ResourceManager. */
  static Change beforeFinish(Class<?> advice) {
    return new Change(JOB, "unsuccessfulFinish(JobStateInternal)", advice)
        .in(ProcessType.CONTAINER)
        .when(JOB);
  }
}
