package dev.crossfade.patch.common;

import dev.crossfade.selector.Names;
import org.apache.hadoop.conf.Configuration;

/** Reads which Hadoop 2 the cluster came from, for advice. HDFS's storage does not tell. */
public final class OldRelease {
  public static final String KEY = Names.PREFIX + "hdfs.old-release";

  /** The NameNode's layout version in every release from 2.7 to 2.10. */
  public static final int NAME_NODE_LAYOUT = -63;

  private OldRelease() {}

  /** The default, as 2.10 reads all that 2.7 reads. */
  public static boolean is27(Configuration conf) {
    String value = conf.getTrimmed(KEY, "");
    if (value.isEmpty() || value.equals("2.7")) {
      return true;
    }
    if (value.equals("2.10")) {
      return false;
    }
    throw new IllegalArgumentException(KEY + " must be 2.7 or 2.10, not '" + value + "'");
  }
}
