package dev.crossfade.patch.interop.jobs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;

/** Where these patches act. No daemon needs one. */
final class OldJobs {
  private static final String HADOOP_3 = "io.erasurecode.ECSchema";

  private OldJobs() {}

  static Change onHadoop3(Change change) {
    return change.in(ProcessType.CONTAINER).when(HADOOP_3);
  }
}
