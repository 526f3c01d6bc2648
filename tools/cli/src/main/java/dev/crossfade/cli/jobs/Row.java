package dev.crossfade.cli.jobs;

import dev.crossfade.jobs.history.Counts;
import dev.crossfade.jobs.history.RuntimeCounts;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/** A job, a group or a cause, with its runs on each runtime. */
final class Row {
  /** The names of {@link #figuresOf}. */
  static final List<String> FIGURES =
      Arrays.asList(
          "runs",
          "succeeded",
          "failed",
          "killed",
          "failureRate",
          "medianSeconds",
          "mbSeconds",
          "vcoreSeconds");

  /** The values of its {@linkplain Grouping#fields fields}, which are texts and numbers. */
  final List<Object> values;

  final SortedMap<String, Counts> runtimes;

  Row(List<Object> values, RuntimeCounts counts) {
    this.values = values;
    this.runtimes = counts.byRuntime();
  }

  /** A figure is null if no run gives it. */
  static List<@Nullable Number> figuresOf(Counts counts) {
    return Arrays.<@Nullable Number>asList(
        counts.runs(),
        counts.succeeded(),
        counts.failed(),
        counts.killed(),
        counts.decided() == 0 ? null : Math.round(counts.failureRate() * 1_000) / 1_000.0,
        counts.succeeded() == 0 ? null : Math.round(counts.durations().median() / 1_000),
        counts.mbSeconds(),
        counts.vcoreSeconds());
  }
}
