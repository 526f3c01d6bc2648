package dev.crossfade.patch.common;

import dev.crossfade.selector.Names;
import org.apache.hadoop.conf.Configuration;

/** Reads {@code crossfade.formats}, for advice. */
public final class Formats {
  private Formats() {}

  /** Until the commit, any daemon may be on Hadoop 2. A misspelt value passes for neither. */
  public static boolean areOld(Configuration conf) {
    String value = conf.getTrimmed(Names.FORMATS, "");
    switch (value) {
      case "":
      case "hadoop2":
      case "hadoop2.7":
      case "hadoop2.10":
        return true;
      case "hadoop3":
        return false;
      default:
        throw new IllegalArgumentException(
            Names.FORMATS
                + " must be hadoop2 or hadoop3, not '"
                + value
                + "'. If the storage has no Crossfade marker, and you want to say which"
                + " release line it came from, give hadoop2.7 or hadoop2.10");
    }
  }

  /** The line that the operator says all storage came from, such as {@code 2.7}, or nothing. */
  public static String namedLine(Configuration conf) {
    String value = conf.getTrimmed(Names.FORMATS, "");
    return value.startsWith("hadoop2.") ? value.substring("hadoop".length()) : "";
  }
}
