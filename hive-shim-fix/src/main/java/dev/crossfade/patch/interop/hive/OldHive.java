package dev.crossfade.patch.interop.hive;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Reroute;

/** What the patches share about Hive. */
final class OldHive {
  static final String SHIM_LOADER = "hive.shims.ShimLoader";

  /** A class that came with Hadoop 3.0. */
  static final String HADOOP_3 = "io.erasurecode.CodecUtil";

  private OldHive() {}

  /** Leaves out Hive 2.3 and later, which know Hadoop 3 and have no shims for Jetty. */
  static Change only(Change change) {
    return change.when(SHIM_LOADER, "getJettyShims");
  }

  /** A call of Hive's that needs a stand-in on Hadoop 3. */
  static Change call(String caller, String callee, Class<?> standIns) {
    return Reroute.of(caller, callee, standIns).when(HADOOP_3);
  }
}
