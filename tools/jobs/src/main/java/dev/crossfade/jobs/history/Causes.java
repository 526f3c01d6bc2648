package dev.crossfade.jobs.history;

import static java.util.Comparator.comparingLong;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.policy.RecurringJob;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.record.Result;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sums the failed runs by their exception's class, and its message without digits and UUIDs. */
public final class Causes implements RecordSum {
  /** Stands for the messages, and then the classes, for which there was no room. */
  public static final String OTHERS = "(others)";

  private static final int MAX_MESSAGES = 20_000;
  private static final int MAX_MESSAGES_OF_CLASS = 2_000;
  private static final int MAX_CLASSES = 5_000;

  /** The failures with one cause. */
  public static final class Cause {
    /** Empty if the diagnostics name no exception. */
    public final String className;

    public final String message;
    public final RuntimeCounts counts = new RuntimeCounts();
    private long lastFinished = -1;
    private String lastApplication = "";

    private Cause(String className, String message) {
      this.className = className;
      this.message = message;
    }

    /** The id of the latest application that failed so. */
    public String lastApplication() {
      return lastApplication;
    }
  }

  private final Map<String, Map<String, Cause>> byClass = new HashMap<>();
  private int messages;

  @Override
  public Part newPart() {
    return (run, line) -> {
      if (run.result == Result.FAILED) {
        add(run, line, RecurringJob.nameOf(line.text(RecordColumn.CAUSE_MESSAGE)));
      }
    };
  }

  private synchronized void add(Run run, RecordLine line, String message) {
    Cause cause = causeOf(line.commonText(RecordColumn.CAUSE_CLASS), message);
    cause.counts.add(run);
    if (run.finished > cause.lastFinished) {
      cause.lastFinished = run.finished;
      cause.lastApplication = line.text(RecordColumn.APPLICATION);
    }
  }

  /** A class whose messages all differ cannot take the room of the others. */
  private Cause causeOf(String givenClass, String givenMessage) {
    String className =
        byClass.size() < MAX_CLASSES || byClass.containsKey(givenClass) ? givenClass : OTHERS;
    Map<String, Cause> ofClass = byClass.computeIfAbsent(className, name -> new HashMap<>());
    boolean hasRoom = messages < MAX_MESSAGES && ofClass.size() < MAX_MESSAGES_OF_CLASS;
    return ofClass.computeIfAbsent(
        hasRoom || ofClass.containsKey(givenMessage) ? givenMessage : OTHERS,
        message -> {
          messages++;
          return new Cause(className, message);
        });
  }

  /** All causes, those with the most failures on the target first. */
  public synchronized List<Cause> ranked(Target target) {
    Comparator<Cause> order = comparingLong(cause -> -cause.counts.on(target).runs());
    return byClass.values().stream()
        .flatMap(ofClass -> ofClass.values().stream())
        .sorted(
            order
                .thenComparingLong(cause -> -cause.counts.total().runs())
                .thenComparing(cause -> cause.className + cause.message))
        .collect(toList());
  }
}
