package dev.crossfade.selector.record;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An exception with its causes, read back from the text that Java and the frameworks print. */
final class StackTrace {
  static final String CAUSED_BY = "Caused by: ";

  /** Two such exceptions and the notice fit into what a NodeManager keeps of diagnostics. */
  private static final int MESSAGE_LENGTH = 240;

  /** A dotted name as it begins an exception. Hadoop's RemoteException adds the server's class. */
  private static final Pattern NAME =
      Pattern.compile(
          "(?<![^\\s:\\[\\]])(?:org\\.apache\\.hadoop\\.ipc\\.RemoteException\\()?"
              + "([a-z][\\w$.]{2,200}+)\\)?(?::|\\s*+$)");

  private static final Pattern CLASS = Pattern.compile(".*\\.[A-Z][\\w$]*");
  private static final Pattern THROWABLE = Pattern.compile(".*(Exception|Error|Throwable)");

  /** What follows one of these is an exception, whatever its class is called. */
  private static final Pattern INTRODUCTION =
      Pattern.compile("(?:Caused by:|\\bError:|exception:|\"main\"|ended with) \\z");

  /** A log's next entry, or the NodeManager's next remark. */
  private static final Pattern TIMESTAMP = Pattern.compile("\\[?\\d+[-/]\\d+[-/]\\d+");

  /** Outermost first. */
  private final List<FailureCause> chain;

  private StackTrace(List<FailureCause> chain) {
    this.chain = chain;
  }

  static StackTrace of(FailureCause only) {
    List<FailureCause> chain = new ArrayList<>();
    chain.add(only);
    return new StackTrace(chain);
  }

  /**
   * Reads the trace that begins somewhere in a line, if one does.
   *
   * @param rest the lines after that one
   */
  static Optional<StackTrace> startingIn(String line, List<String> rest) {
    List<FailureCause> chain = exceptionsIn(line);
    if (chain.isEmpty()) {
      return Optional.empty();
    }
    boolean inMessage = true;
    for (String next : rest) {
      if (next.startsWith(CAUSED_BY)) {
        chain.addAll(exceptionsIn(next));
        inMessage = true;
      } else if (next.startsWith("\t")) {
        inMessage &= !next.startsWith("\tat ");
      } else if (inMessage ? TIMESTAMP.matcher(next).lookingAt() : !continuesTrace(next)) {
        break;
      }
    }
    return Optional.of(new StackTrace(chain));
  }

  /** Spark and Hadoop's RPC put one process's frames behind another's. */
  private static boolean continuesTrace(String line) {
    return line.trim().isEmpty() || line.startsWith("Driver stacktrace");
  }

  /** A wrapper's message often is, or ends with, its cause: {@code a.B: c.D: text}. */
  private static List<FailureCause> exceptionsIn(String line) {
    List<FailureCause> found = new ArrayList<>();
    int quotedData = line.length();
    for (Matcher name = NAME.matcher(line); name.find() && name.start() < quotedData; ) {
      if (!namesException(line, name)) {
        continue;
      }
      if (found.isEmpty()) {
        int quote = line.indexOf('"', name.end());
        quotedData = quote < 0 ? line.length() : quote;
      } else if (!line.startsWith(": ", name.start() - 2)) {
        continue;
      }
      FailureCause exception = new FailureCause(name.group(1), message(line, name.end()));
      found.add(exception);
      if (exception.suggestsRuntime()) {
        // Its message names a class, which may be that of an exception.
        break;
      }
    }
    return found;
  }

  private static boolean namesException(String line, Matcher name) {
    String before = line.substring(Math.max(0, name.start() - 12), name.start());
    return CLASS.matcher(name.group(1)).matches()
        && (THROWABLE.matcher(name.group(1)).matches() || INTRODUCTION.matcher(before).find());
  }

  /** The rest of a line, cut short if it is long. */
  static String message(String line, int start) {
    int from = line.startsWith(" ", start) ? start + 1 : start;
    return line.length() - from > MESSAGE_LENGTH
        ? line.substring(from, from + MESSAGE_LENGTH - 3) + "..."
        : line.substring(from).trim();
  }

  FailureCause cause() {
    for (int i = chain.size() - 1; i >= 0; i--) {
      if (chain.get(i).suggestsRuntime()) {
        return chain.get(i);
      }
    }
    return chain.get(chain.size() - 1);
  }

  /** The exception, and on a second line its {@link #cause}. */
  @Override
  public String toString() {
    FailureCause cause = cause();
    return chain.indexOf(cause) == 0 ? cause.toString() : chain.get(0) + "\n" + CAUSED_BY + cause;
  }
}
