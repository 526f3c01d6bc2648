package dev.crossfade.selector.record;

import static java.util.stream.Collectors.toList;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Finds the cause in diagnostics. They begin with what YARN or the framework reports, where the
 * first exception or verdict is the cause. If a process died, its output follows. That holds
 * harmless exceptions too, so there only one that is known to end a process counts.
 */
final class DiagnosticsParser {
  private static final String SUMMARY = "Crossfade: the container ended with ";

  private static final Pattern OUTPUT_FOLLOWS =
      Pattern.compile(
          "Exception from container-launch|Last \\d++ bytes of |exited with ++exitCode: \\d");

  /** The exception follows, in the same line or the next. */
  private static final Pattern FATAL =
      Pattern.compile(
          SUMMARY
              + "|Exception in thread \"main\" "
              + "|Error (?:starting|running) (?:MRAppMaster|DAGAppMaster|ApplicationMaster)"
              + "|threw an Error\\.|Error in dispatcher thread"
              + "|User class threw exception: |ApplicationMaster: Uncaught exception"
              + "|Error: (?:LinkageError occurred while loading|Unable to initialize) main class");

  private static final Pattern NO_MAIN_CLASS =
      Pattern.compile("Error: Could not find or load main class ");
  private static final Pattern JVM_OPTION = Pattern.compile("Unrecognized VM option ");
  private static final Pattern EXIT_CODE =
      Pattern.compile("(?:exitCode[:=]|Exit code:|exited with status) ?(-?\\d{1,10})");
  private static final Pattern REFUSED =
      Pattern.compile("Crossfade: application_\\w++ cannot run:");

  /** YARN's and MapReduce's words differ by version and name ids, so ours take their place. */
  private static final Map<Pattern, String> VERDICTS = new LinkedHashMap<>();

  static {
    verdict("beyond (the ')?physical'? memory limit", "A container exceeded its physical memory");
    verdict("beyond (the ')?virtual'? memory limit", "A container exceeded its virtual memory");
    verdict("released on a \\*lost\\* node", "A container's node was lost");
    verdict("Container preempted by scheduler", "A container was preempted");
    verdict("ApplicationMaster for attempt \\w++ timed out", "The ApplicationMaster timed out");
    verdict("Timed out after \\d++ secs|task(TimedOut|Stuck): true", "A task timed out");
    verdict("Killed by external signal", "A container was killed by an external signal");
  }

  private final List<String> lines;

  DiagnosticsParser(String text) {
    lines = Arrays.stream(text.split("\\R")).map(RuntimeNotice::removeFrom).collect(toList());
  }

  private static void verdict(String words, String message) {
    VERDICTS.put(Pattern.compile(words, Pattern.CASE_INSENSITIVE), message);
  }

  Optional<FailureCause> cause() {
    for (int i = 0; i < lines.size(); i++) {
      if (OUTPUT_FOLLOWS.matcher(lines.get(i)).find()) {
        Optional<StackTrace> fatal = fatalErrorFrom(i);
        return fatal.isPresent() ? fatal.map(StackTrace::cause) : lastResort();
      }
      Optional<FailureCause> reported = reportedIn(i);
      if (reported.isPresent()) {
        return reported;
      }
    }
    return lastResort();
  }

  Optional<String> summaryOfFatalError() {
    return fatalErrorFrom(0).map(trace -> SUMMARY + trace);
  }

  private Optional<FailureCause> reportedIn(int index) {
    String line = lines.get(index);
    Matcher refused = REFUSED.matcher(line);
    if (refused.find()) {
      return plain("Crossfade refused to launch it: " + StackTrace.message(line, refused.end()));
    }
    for (Map.Entry<Pattern, String> verdict : VERDICTS.entrySet()) {
      if (verdict.getKey().matcher(line).find()) {
        return plain(verdict.getValue());
      }
    }
    return traceIn(index, 0).map(StackTrace::cause);
  }

  private Optional<StackTrace> fatalErrorFrom(int first) {
    for (int i = first; i < lines.size(); i++) {
      Optional<StackTrace> trace = fatalErrorIn(i);
      if (trace.isPresent()) {
        return trace;
      }
    }
    return Optional.empty();
  }

  private Optional<StackTrace> fatalErrorIn(int index) {
    String line = lines.get(index);
    Matcher option = JVM_OPTION.matcher(line);
    if (option.find()) {
      return plain(StackTrace.message(line, option.start())).map(StackTrace::of);
    }
    Matcher main = NO_MAIN_CLASS.matcher(line);
    if (main.find()) {
      // Java 8 does not name the exception.
      FailureCause missing =
          new FailureCause(
              ClassNotFoundException.class.getName(), StackTrace.message(line, main.end()));
      boolean named =
          index + 1 < lines.size() && lines.get(index + 1).startsWith(StackTrace.CAUSED_BY);
      return named ? traceIn(index + 1, 0) : Optional.of(StackTrace.of(missing));
    }
    Matcher fatal = FATAL.matcher(line);
    if (!fatal.find()) {
      return Optional.empty();
    }
    Optional<StackTrace> inThisLine = traceIn(index, fatal.start());
    return inThisLine.isPresent() || index + 1 == lines.size() ? inThisLine : traceIn(index + 1, 0);
  }

  private Optional<StackTrace> traceIn(int index, int column) {
    return StackTrace.startingIn(
        lines.get(index).substring(column), lines.subList(index + 1, lines.size()));
  }

  private Optional<FailureCause> lastResort() {
    for (String line : lines) {
      Matcher code = EXIT_CODE.matcher(line);
      if (code.find()) {
        return plain("Exit code " + code.group(1));
      }
    }
    return lines.stream()
        .filter(line -> !line.trim().isEmpty())
        .findFirst()
        .flatMap(line -> plain(StackTrace.message(line, 0)));
  }

  private static Optional<FailureCause> plain(String message) {
    return Optional.of(new FailureCause("", message));
  }
}
