package dev.crossfade.hive;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Reroute;

/** What the patches share about Hive. */
final class OldHive {
  static final String SHIM_LOADER = "hive.shims.ShimLoader";

  /** A class that came with Hadoop 3.0. */
  static final String HADOOP_3 = "io.erasurecode.CodecUtil";

  private OldHive() {}

  /** A call of Hive's that needs a stand-in on Hadoop 3. */
  static Change call(String caller, String callee, Class<?> standIns) {
    return Reroute.of(caller, callee, standIns).when(HADOOP_3);
  }
}
