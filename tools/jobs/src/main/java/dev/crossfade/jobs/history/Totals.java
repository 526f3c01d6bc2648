package dev.crossfade.jobs.history;

import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.record.RecordLine;
import dev.crossfade.selector.state.RecordStore;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/** Sums the records by user, queue, team or day, and within each of those by runtime. */
public final class Totals implements RecordSum {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  private final BiFunction<Run, RecordLine, String> groupOf;
  private final SortedMap<String, RuntimeCounts> groups = new TreeMap<>();

  private Totals(BiFunction<Run, RecordLine, String> groupOf) {
    this.groupOf = groupOf;
  }

  /** One group, for a caller that needs only {@link #all}. */
  public static Totals overall() {
    return new Totals((run, line) -> "");
  }

  public static Totals byUser() {
    return new Totals((run, line) -> line.commonText(RecordColumn.USER_NAME));
  }

  public static Totals byQueue() {
    return new Totals((run, line) -> line.commonText(RecordColumn.QUEUE));
  }

  public static Totals byTeam(Teams teams) {
    return new Totals((run, line) -> teams.of(line));
  }

  /** By the day in UTC on which they finished, such as {@code 2026-03-01}. */
  public static Totals byDay() {
    Map<Long, String> days = new ConcurrentHashMap<>();
    return new Totals(
        (run, line) ->
            days.computeIfAbsent(
                run.finished / DAY_MILLIS, day -> RecordStore.dayOf(day * DAY_MILLIS).toString()));
  }

  @Override
  public Part newPart() {
    Map<String, RuntimeCounts> own = new HashMap<>();
    return new Part() {
      @Override
      public void add(Run run, RecordLine line) {
        own.computeIfAbsent(groupOf.apply(run, line), group -> new RuntimeCounts()).add(run);
      }

      @Override
      public void finish() {
        synchronized (groups) {
          own.forEach(
              (group, counts) ->
                  groups.computeIfAbsent(group, name -> new RuntimeCounts()).addAll(counts));
        }
      }
    };
  }

  public SortedMap<String, RuntimeCounts> groups() {
    return Collections.unmodifiableSortedMap(groups);
  }

  /** The sum of all groups. */
  public RuntimeCounts all() {
    RuntimeCounts all = new RuntimeCounts();
    groups.values().forEach(all::addAll);
    return all;
  }
}
