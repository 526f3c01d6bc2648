package dev.crossfade.patch.common;

import dev.crossfade.selector.Names;

/** The release line of the client that submitted this job, as the NodeManager has passed it on. */
public final class JobClientLine {
  private JobClientLine() {}

  public static boolean isHadoop2() {
    return isBefore28() || Names.HADOOP_2_10_CLIENT.equals(System.getenv(Names.CLIENT_VARIABLE));
  }

  public static boolean isBefore28() {
    return Names.HADOOP_2_CLIENT.equals(System.getenv(Names.CLIENT_VARIABLE));
  }
}
