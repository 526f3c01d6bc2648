package dev.crossfade.cli.clients;

import dev.crossfade.selector.CrossfadeException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** The answer for some logs. Its fields are what {@code --json} prints. */
final class Census {
  private static final int MAX_THREADS = 8;

  final long calls;
  final long unreadableLines;
  final long callsWithoutVersionField;
  final List<Row> versions;
  final List<Row> rows;

  private Census(List<LineCounter> counters, long longLines) {
    Map<Row, Row> merged = new HashMap<>();
    for (LineCounter counter : counters) {
      counter.forEachRow(row -> merged.merge(row, row, Row::add));
      Tally.checkRows(merged.size());
    }
    rows = sorted(merged);
    Map<Row, Row> totals = new HashMap<>();
    rows.stream().map(Row::ofVersion).forEach(row -> totals.merge(row, row, Row::add));
    versions = sorted(totals);
    calls = versions.stream().mapToLong(version -> version.calls).sum();
    unreadableLines = longLines + counters.stream().mapToLong(counter -> counter.unreadable).sum();
    callsWithoutVersionField = counters.stream().mapToLong(counter -> counter.unversioned).sum();
  }

  private static List<Row> sorted(Map<Row, Row> rows) {
    Row[] sorted = rows.values().toArray(new Row[0]);
    Arrays.parallelSort(sorted, Row.MOST_PRESSING_FIRST);
    return Arrays.asList(sorted);
  }

  static Census of(List<AuditLog> logs, Set<Column> columns, long earliest)
      throws InterruptedException {
    int threads = Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors());
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    List<LineCounter> counters = new ArrayList<>();
    try {
      CompletionService<LineCounter> results = new ExecutorCompletionService<>(pool);
      for (int thread = 0; thread < threads; thread++) {
        // Each starts at its own log, as only one thread at a time can inflate a file.
        List<AuditLog> turn = new ArrayList<>(logs);
        Collections.rotate(turn, -thread * logs.size() / threads);
        results.submit(() -> count(turn, new LineCounter(columns, earliest)));
      }
      while (counters.size() < threads) {
        counters.add(results.take().get());
      }
    } catch (ExecutionException e) {
      throw e.getCause() instanceof CrossfadeException
          ? (CrossfadeException) e.getCause()
          : new IllegalStateException(e.getCause());
    } finally {
      pool.shutdownNow();
    }
    Census census = new Census(counters, logs.stream().mapToLong(AuditLog::longLines).sum());
    // An empty answer would pass for "nobody must move".
    if (counters.stream().allMatch(counter -> counter.readable == 0)) {
      throw new CrossfadeException(
          String.format(
              "found no line of a NameNode's audit log in %s, and %d other lines",
              logs.size() == 1 ? logs.get(0) : logs.size() + " files", census.unreadableLines));
    }
    if (census.calls == 0) {
      throw new CrossfadeException("the logs end before " + Timestamps.format(earliest));
    }
    return census;
  }

  private static LineCounter count(List<AuditLog> logs, LineCounter counter) {
    for (AuditLog log : logs) {
      boolean more = true;
      while (more && !Thread.currentThread().isInterrupted()) {
        more = counter.countSomeOf(log);
      }
    }
    return counter;
  }

  boolean has(Verdict verdict) {
    return versions.stream().anyMatch(version -> version.verdict == verdict);
  }

  /** What the rows do not show. */
  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    remarks.add(
        String.format(Locale.ROOT, "Calls: %,d. Unreadable lines: %,d.", calls, unreadableLines));
    if (callsWithoutVersionField > 0) {
      remarks.add(
          String.format(
              Locale.ROOT,
              "Calls that are unknown because their NameNode ran without the agent: %,d.",
              callsWithoutVersionField));
    }
    return remarks;
  }
}
