package dev.crossfade.patch.formats.yarn;

import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.storage.RmStoreVersion;
import dev.crossfade.patch.common.storage.StorageMarker;
import dev.crossfade.patch.common.storage.StorageReports;
import dev.crossfade.selector.Names;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Tells which Hadoop 2 a ResourceManager's state may have to go back to. A store with neither 2.7's
 * version nor a marker belongs to a cluster that already has the later features.
 */
final class RmStateTarget {
  /** Not a setting. It passes the finding to the services that share the store's configuration. */
  private static final String KEPT_FOR = "crossfade.internal.rm-state-kept-for";

  private RmStateTarget() {}

  /** Returns whether the store has a marker, and so must keep its version as it is. */
  static boolean open(RMStateStore store) throws Exception {
    return keepFor(
        store, StorageMarker.lineToKeep(store.getConfig(), RmStoreVersion.lineOf(store)));
  }

  static boolean keepFor(RMStateStore store, String line) throws Exception {
    Configuration conf = store.getConfig();
    if (line.equals(StorageMarker.V2_7)) {
      checkSettings(conf);
    }
    boolean marked = RmStoreVersion.mark(store, line);
    conf.set(KEPT_FOR, line);
    StorageReports.ofWhole(
        line, isKept(conf) ? StorageReports.NOT_OPEN : StorageMarker.whyNotKept(conf));
    return marked;
  }

  /** Whether the store is open and unmarked, and the commit is still to come. */
  static boolean awaitsLine(Configuration conf) {
    return StorageMarker.NONE.equals(conf.get(KEPT_FOR)) && Formats.areOld(conf);
  }

  static void stopKeeping(Configuration conf, Exception cause) {
    conf.unset(KEPT_FOR);
    LoggerFactory.getLogger("Crossfade").warn("Cannot keep the state for Hadoop 2", cause);
    StorageReports.ofWhole(
        StorageMarker.NONE,
        "The state could not be kept for Hadoop 2: "
            + cause
            + ". Correct that, and restart the ResourceManager.");
  }

  static boolean isKept(Configuration conf) {
    return !conf.get(KEPT_FOR, StorageMarker.NONE).equals(StorageMarker.NONE);
  }

  static boolean isKeptFor27(@Nullable Configuration conf) {
    return conf != null && StorageMarker.V2_7.equals(conf.get(KEPT_FOR));
  }

  private static void checkSettings(Configuration conf) throws IOException {
    // 2.7 would start without the applications and tokens in split nodes.
    if (conf.get(YarnConfiguration.RM_STORE, "").endsWith("ZKRMStateStore")) {
      require(conf, YarnConfiguration.ZK_APPID_NODE_SPLIT_INDEX, "0");
      require(conf, YarnConfiguration.ZK_DELEGATION_TOKEN_NODE_SPLIT_INDEX, "0");
    }
    // The other kinds leave the nodes out of the label store, and 2.7 dies on that.
    if (YarnConfiguration.areNodeLabelsEnabled(conf)) {
      require(
          conf,
          YarnConfiguration.NODELABEL_CONFIGURATION_TYPE,
          YarnConfiguration.CENTRALIZED_NODELABEL_CONFIGURATION_TYPE);
    }
  }

  private static void require(Configuration conf, String key, String usual) throws IOException {
    String value = conf.getTrimmed(key, usual);
    if (!value.equals(usual)) {
      throw new IOException(
          refusal("the state that " + key + "=" + value + " writes", "Set it to " + usual));
    }
  }

  static String refusal(String what, String remedy) {
    return "Crossfade keeps this cluster's state readable by Hadoop 2.7, which"
        + " cannot recover "
        + what
        + ". "
        + remedy
        + ", or give up the downgrade by setting "
        + Names.FORMATS
        + "=hadoop3";
  }
}
