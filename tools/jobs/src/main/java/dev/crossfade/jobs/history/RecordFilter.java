package dev.crossfade.jobs.history;

import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.state.RecordStore;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Predicate;

/** Which records a scan takes. Each method returns a narrower filter. */
public final class RecordFilter {
  public static final RecordFilter ALL = new RecordFilter(0, Long.MAX_VALUE, (run, line) -> true);

  private final long since;
  private final long until;
  private final BiPredicate<Run, RecordLine> condition;

  private RecordFilter(long since, long until, BiPredicate<Run, RecordLine> condition) {
    this.since = since;
    this.until = until;
    this.condition = condition;
  }

  /** The applications that finished then or later. */
  public RecordFilter since(Instant time) {
    return new RecordFilter(Math.max(since, time.toEpochMilli()), until, condition);
  }

  /** The applications that finished before then. */
  public RecordFilter until(Instant time) {
    return new RecordFilter(since, Math.min(until, time.toEpochMilli()), condition);
  }

  /** For a column with few different values. Each of them is tested once. */
  public RecordFilter where(RecordColumn column, Predicate<String> test) {
    Map<String, Boolean> answers = new ConcurrentHashMap<>();
    return where((run, line) -> answers.computeIfAbsent(line.commonText(column), test::test));
  }

  /** Several threads call the test at once. */
  public RecordFilter where(BiPredicate<Run, RecordLine> test) {
    return new RecordFilter(since, until, condition.and(test));
  }

  LocalDate firstDay() {
    return RecordStore.dayOf(since);
  }

  LocalDate lastDay() {
    return RecordStore.dayOf(until);
  }

  boolean takes(Run run, RecordLine line) {
    return run.finished >= since && run.finished < until && condition.test(run, line);
  }
}
