package dev.crossfade.patch.yarn;

import dev.crossfade.patch.conf.Formats;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.records.Version;
import org.apache.hadoop.yarn.server.resourcemanager.recovery.RMStateStore;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a ResourceManager's state may have to go back to Hadoop 2.7. Each Hadoop stamps the
 * store with its own version, so that stamp is kept until the commit. A store with any other stamp,
 * or none, belongs to a cluster that already has the later features.
 */
final class ManagerStore {
  static final String LOAD_VERSION = "loadVersion";
  static final String CURRENT_VERSION = "getCurrentVersion";

  /** Not a setting. It passes the finding to the services that share the store's configuration. */
  private static final String KEPT_FOR_27 = "crossfade.internal.rm-state-is-2.7";

  /** Of the ZooKeeper and file-system stores. The LevelDB store went from 1.0 to 1.1. */
  private static final int MINOR_VERSION_OF_27 = 2;

  private ManagerStore() {}

  /** Returns whether the store keeps its stamp. */
  static boolean open(RMStateStore store) throws Exception {
    Configuration conf = store.getConfig();
    boolean kept =
        Formats.areOld(conf)
            && isOf27(version(store, LOAD_VERSION), version(store, CURRENT_VERSION));
    conf.setBoolean(KEPT_FOR_27, kept);
    if (kept) {
      checkSettings(conf);
    }
    return kept;
  }

  static boolean isKeptFor27(@Nullable Configuration conf) {
    return conf != null && conf.getBoolean(KEPT_FOR_27, false);
  }

  private static boolean isOf27(@Nullable Version stored, @Nullable Version current) {
    return stored != null
        && current != null
        && stored.isCompatibleTo(current)
        && stored.getMinorVersion() < current.getMinorVersion()
        && stored.getMinorVersion() <= MINOR_VERSION_OF_27;
  }

  private static @Nullable Version version(RMStateStore store, String method) throws Exception {
    try {
      return (Version) RMStateStore.class.getDeclaredMethod(method).invoke(store);
    } catch (InvocationTargetException e) {
      throw e.getCause() instanceof Exception ? (Exception) e.getCause() : e;
    }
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
    return "Crossfade keeps this cluster's state fit for Hadoop 2.7, which cannot recover "
        + what
        + ". "
        + remedy
        + ", or give up the way back with "
        + Names.FORMATS
        + "=hadoop3";
  }
}
