package dev.crossfade.patch.common.storage;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.crossfade.patch.common.Formats;
import dev.crossfade.selector.Names;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Names the release line that a store is kept for, in a place that stock Hadoop leaves alone. A
 * start without the agent overwrites every other sign of it. The commit removes the marker.
 */
public final class StorageMarker {
  public static final String V2_7 = "2.7";
  public static final String V2_10 = "2.10";

  /** The line of a store that is Hadoop 3's own. */
  public static final String NONE = "";

  /** The marker's key in a NodeManager's LevelDB. */
  public static final String KEY = "Crossfade/kept";

  private StorageMarker() {}

  public static byte[] of(String line) {
    return ("format 1\nline " + line + "\n").getBytes(ISO_8859_1);
  }

  /** The line that the marker among these bytes names, or {@link #NONE}. */
  public static String lineIn(byte @Nullable [] bytes) throws IOException {
    String text = bytes == null ? "" : new String(bytes, ISO_8859_1);
    Matcher marker = Pattern.compile("format (\\d+)\n(?:line ([\\d.]+)\n)?").matcher(text);
    if (!marker.find()) {
      return NONE;
    }
    if (!marker.group(1).equals("1")) {
      throw new IOException(
          "This storage has a Crossfade marker in format "
              + marker.group(1)
              + ", and this agent reads format 1. Start the daemon with the later agent.");
    }
    return marker.group(2) == null ? NONE : marker.group(2);
  }

  /** The line to keep a store for, given the one that its stamp or marker shows. */
  public static String lineToKeep(Configuration conf, String shown) {
    if (!Formats.areOld(conf)) {
      return NONE;
    }
    // The older line wins, as 2.10 reads all that 2.7 reads.
    String named = Formats.namedLine(conf);
    return shown.equals(NONE) || named.equals(V2_7) ? named : shown;
  }

  /** The line of a Hadoop version, or {@link #NONE} if that is not Hadoop 2. */
  public static String lineOf(@Nullable String version) {
    if (version == null || !version.startsWith("2.")) {
      return NONE;
    }
    return version.startsWith(V2_7 + ".") ? V2_7 : V2_10;
  }

  /** Why a store that is kept for no line cannot go back. */
  public static String whyNotKept(Configuration conf) {
    return Formats.areOld(conf)
        ? "Nothing shows that this storage came from Hadoop 2, so it is kept in Hadoop 3's formats."
            + " If it did, set "
            + Names.FORMATS
            + " to hadoop2.7 or hadoop2.10, and restart the daemon."
        : "The storage was committed to Hadoop 3's formats with " + Names.FORMATS + "=hadoop3.";
  }
}
