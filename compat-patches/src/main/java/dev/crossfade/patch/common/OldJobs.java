package dev.crossfade.patch.common;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;

/** Where the changes for code that was built for Hadoop 2 act. No daemon needs one. */
public final class OldJobs {
  /** A class of Hadoop 3 alone. Unlike a name in each class file, it costs no reading to find. */
  public static final String HADOOP_3 = "io.erasurecode.ECSchema";

  private OldJobs() {}

  public static Change restoring(String type, Class<?> members) {
    return onHadoop3(Change.restoring(type, members));
  }

  public static Change onHadoop3(Change change) {
    return change.in(ProcessType.CONTAINER).when(HADOOP_3);
  }
}
