package dev.crossfade.yarn.launch;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps text from becoming shell code, and reads the little shell that jobs put in paths. */
public final class ShellText {
  private static final Pattern LIVE_IN_DOUBLE_QUOTES = Pattern.compile("[\\\\\"$`]");
  private static final Pattern WORKING_DIRECTORY = Pattern.compile("(\\$PWD|\\$\\{PWD}|\\.)(/+|$)");

  private ShellText() {}

  /** The text as one word. */
  public static String quote(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }

  /** The text for the inside of double quotes, where Hadoop puts the value of a variable. */
  public static String escape(String text) {
    return LIVE_IN_DOUBLE_QUOTES.matcher(text).replaceAll("\\\\$0");
  }

  /** The path below the container's working directory, if that is where this one points. */
  public static Optional<String> shippedPath(String path) {
    Matcher prefix = WORKING_DIRECTORY.matcher(path);
    if (prefix.lookingAt()) {
      return Optional.of(path.substring(prefix.end()));
    }
    boolean relative = !path.isEmpty() && "/$`%~{".indexOf(path.charAt(0)) < 0;
    return relative ? Optional.of(path) : Optional.empty();
  }
}
