package dev.crossfade.patch.interop.linkage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.ProcessType;

/** Changes for code that was built for Hadoop 2. No daemon needs one. */
final class LinkageChanges {
  /** A class of Hadoop 3 alone. Unlike a name in each class file, it costs no reading to find. */
  static final String HADOOP_3 = "io.erasurecode.ECSchema";

  private LinkageChanges() {}

  static Change overridable(String type, String method) {
    return Change.overridable(type, method).in(ProcessType.CONTAINER).when(HADOOP_3);
  }

  static Change restoring(String type, Class<?> members) {
    return Change.restoring(type, members).in(ProcessType.CONTAINER).when(HADOOP_3);
  }
}
