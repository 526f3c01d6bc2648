package dev.crossfade.patch.extras.clients;

import java.util.Locale;
import org.apache.hadoop.fs.FileStatus;
import org.jspecify.annotations.Nullable;

/** Keeps a client's text within its field of an audit line. Ordinary text passes as it is. */
final class AuditText {
  private static final String CALLER_CONTEXT = "\tcallerContext=";

  private AuditText() {}

  /** Spells out tabs, line breaks and other control characters, as later Hadoops do in paths. */
  static @Nullable String escaped(@Nullable String text) {
    return text == null ? null : escapedFrom(text, 0);
  }

  /** A status with the same permission, whose owner and group are escaped. */
  static @Nullable FileStatus escaped(@Nullable FileStatus status) {
    if (status == null || (isPlain(status.getOwner(), 0) && isPlain(status.getGroup(), 0))) {
      return status;
    }
    String owner = escaped(status.getOwner());
    String group = escaped(status.getGroup());
    return new FileStatus(0, false, 0, 0, 0, 0, status.getPermission(), owner, group, null);
  }

  /** The line with its caller context escaped, which is Hadoop's last field. */
  static String withEscapedContext(String line) {
    int last = line.indexOf(CALLER_CONTEXT);
    return last < 0 ? line : escapedFrom(line, last + CALLER_CONTEXT.length());
  }

  private static String escapedFrom(String text, int start) {
    if (isPlain(text, start)) {
      return text;
    }
    StringBuilder result = new StringBuilder().append(text, 0, start);
    for (int i = start; i < text.length(); i++) {
      char c = text.charAt(i);
      int named = "\t\n\r".indexOf(c);
      if (named >= 0) {
        result.append('\\').append("tnr".charAt(named));
      } else if (isControl(c)) {
        String digits = Integer.toHexString(0x10000 | c).toUpperCase(Locale.ROOT);
        result.append("\\u").append(digits, 1, 5);
      } else {
        result.append(c);
      }
    }
    return result.toString();
  }

  private static boolean isPlain(String text, int start) {
    for (int i = start; i < text.length(); i++) {
      if (isControl(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private static boolean isControl(char c) {
    return c < ' ' || (c > '~' && (c < 0xa0 || c == 0x2028 || c == 0x2029));
  }
}
