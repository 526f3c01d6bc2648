package dev.crossfade.selector;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes text from jobs and users safe for one line of a log, a diagnostic or a terminal. */
public final class Printable {
  private static final int QUOTE_LIMIT = 200;
  private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]");

  private Printable() {}

  /** The text in single quotes, on one line, and cut short if it is long. */
  public static String quote(String text) {
    String shown = text.length() > QUOTE_LIMIT ? text.substring(0, QUOTE_LIMIT) + "..." : text;
    return "'" + line(shown) + "'";
  }

  /** The failure without the server's stack trace, which Hadoop appends to the message. */
  public static String withoutTrace(Exception failure) {
    return failure.toString().split("\n\t", -1)[0];
  }

  /** The text with line breaks and other control characters spelled out. */
  public static String line(String text) {
    Matcher unprintable = UNPRINTABLE.matcher(text);
    StringBuffer result = new StringBuffer();
    while (unprintable.find()) {
      int code = unprintable.group().codePointAt(0);
      String spelled = code == '\n' ? "\\n" : String.format("\\u%04x", code);
      unprintable.appendReplacement(result, Matcher.quoteReplacement(spelled));
    }
    return unprintable.appendTail(result).toString();
  }
}
