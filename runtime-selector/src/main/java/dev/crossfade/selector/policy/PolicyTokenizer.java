package dev.crossfade.selector.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The words, quoted strings and symbols of one line of a policy. */
final class PolicyTokenizer {
  private static final Pattern ODD_SPACE = Pattern.compile("\\p{Zs}");
  private static final Pattern BLANKS = Pattern.compile("\\s*+(#.*)?", Pattern.DOTALL);
  private static final Pattern LAST_SEMICOLONS = Pattern.compile("[\\s;]++(?=#)");
  private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}&&[^\\t]]");
  private static final Pattern WORD = Pattern.compile("[^\\s,=;#\"'\\u2018-\\u201f]++");

  private final String line;
  private int position;
  private String comment = "";

  PolicyTokenizer(String line) {
    // Text pasted from a page or a chat has no-break spaces, inside quotes too.
    this.line = ODD_SPACE.matcher(line).replaceAll(" ");
  }

  boolean atEnd() {
    String skipped = scan(BLANKS).trim();
    comment = skipped.isEmpty() ? comment : skipped;
    return position == line.length();
  }

  /** Returns the line's comment, once, if nothing but semicolons comes before it. */
  String takeComment() {
    scan(LAST_SEMICOLONS);
    String taken = atEnd() ? comment : "";
    comment = "";
    // A terminal would obey them.
    return CONTROL.matcher(taken).replaceAll("?");
  }

  /** Steps over the symbol if it comes next. */
  boolean take(char symbol) {
    boolean next = !atEnd() && line.charAt(position) == symbol;
    position += next ? 1 : 0;
    return next;
  }

  /** Steps over the keyword, in any case, if it comes next. */
  boolean take(String keyword) {
    int start = position;
    boolean next = !atEnd() && scan(WORD).equalsIgnoreCase(keyword);
    position = next ? position : start;
    return next;
  }

  boolean atEndOfStatement() {
    return atEnd() || line.charAt(position) == ';';
  }

  /** Whether {@code word =} comes next. */
  boolean atCondition() {
    int start = position;
    boolean found = !atEnd() && !scan(WORD).isEmpty() && take('=');
    position = start;
    return found;
  }

  /** The next word or quoted string. */
  String value(String expected) {
    if (take('"')) {
      return quoted('"');
    }
    if (take('\'')) {
      return quoted('\'');
    }
    String word = scan(WORD);
    if (word.isEmpty()) {
      throw expected(expected);
    }
    // In name=build#7, a comment would silently cut the name short.
    if (line.startsWith("#", position)) {
      throw new CrossfadeException(
          "put a space before a # that starts a comment, or quote the value");
    }
    return word;
  }

  private String quoted(char quote) {
    StringBuilder text = new StringBuilder();
    while (position < line.length()) {
      char next = line.charAt(position++);
      if (next == quote) {
        return text.toString();
      }
      boolean escape = next == '\\' && position < line.length();
      if (escape && (line.charAt(position) == quote || line.charAt(position) == '\\')) {
        next = line.charAt(position++);
      }
      text.append(next);
    }
    throw new CrossfadeException("the closing " + quote + " is missing");
  }

  CrossfadeException expected(String what) {
    String found = atEnd() ? "the end of the line" : Printable.quote(line.substring(position));
    return new CrossfadeException("expected " + what + ", but found " + found);
  }

  private String scan(Pattern pattern) {
    Matcher matcher = pattern.matcher(line).region(position, line.length());
    if (!matcher.lookingAt()) {
      return "";
    }
    position = matcher.end();
    return matcher.group();
  }
}
