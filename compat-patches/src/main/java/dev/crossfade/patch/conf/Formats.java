package dev.crossfade.patch.conf;

import dev.crossfade.selector.Names;
import org.apache.hadoop.conf.Configuration;

/** Reads {@code crossfade.formats}, for advice. */
public final class Formats {
  private Formats() {}

  /** Until the commit, any daemon may be on Hadoop 2. A misspelt value passes for neither. */
  public static boolean areOld(Configuration conf) {
    String value = conf.getTrimmed(Names.FORMATS, "");
    if (value.isEmpty() || value.equals("hadoop2")) {
      return true;
    }
    if (value.equals("hadoop3")) {
      return false;
    }
    throw new IllegalArgumentException(
        Names.FORMATS + " must be hadoop2 or hadoop3, not '" + value + "'");
  }
}
