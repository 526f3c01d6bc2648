package dev.crossfade.jobs.clients;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.text.Listing;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The answer for some logs. Its fields are what {@code --json} prints. */
final class ClientReport {
  private static final int FILES_NAMED = 5;

  final long calls;
  final long unreadableLines;
  final long callsWithoutVersionField;
  final List<String> skippedFiles;
  final List<String> filesWithOnlyUnreadableLines;
  final List<Row> versions;
  final List<Row> rows;

  private ClientReport(LogFiles files, List<Row> rows, long unversioned) {
    this.rows = rows;
    Map<String, Row> totals = new HashMap<>();
    rows.forEach(row -> totals.merge(row.version, row.ofVersion(), Row::add));
    versions = totals.values().stream().sorted(Row.MOST_PRESSING_FIRST).collect(toList());
    calls = versions.stream().mapToLong(version -> version.calls).sum();
    unreadableLines = files.logs().stream().mapToLong(AuditLog::unreadableLines).sum();
    callsWithoutVersionField = unversioned;
    skippedFiles = files.skipped();
    filesWithOnlyUnreadableLines =
        files.logs().stream()
            .filter(log -> log.readableLines() == 0 && log.unreadableLines() > 0)
            .map(AuditLog::name)
            .collect(toList());
  }

  static ClientReport of(LogFiles files, Set<Column> columns, long earliest)
      throws InterruptedException {
    List<AuditLog> logs = files.logs();
    RowKeys keys = new RowKeys(columns);
    Tally tally = new Tally();
    long unversioned =
        new CounterThreads(logs, () -> new LineCounter(keys, tally, earliest)).countAll();
    ClientReport census = new ClientReport(files, sortedRows(keys, tally), unversioned);
    // An empty answer would pass for "nobody must move".
    if (logs.stream().allMatch(log -> log.readableLines() == 0)) {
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

  private static List<Row> sortedRows(RowKeys keys, Tally tally) {
    List<Row> rows = new ArrayList<>(tally.rows());
    tally.drainTo((key, calls, latest) -> rows.add(keys.rowOf(key).add(calls, latest)));
    Row[] sorted = rows.toArray(new Row[0]);
    Arrays.parallelSort(sorted, Row.MOST_PRESSING_FIRST);
    return Arrays.asList(sorted);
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
    addFiles(
        remarks, "Files in which no line is a NameNode's audit line", filesWithOnlyUnreadableLines);
    addFiles(remarks, "Skipped, as they are not files named like an audit log", skippedFiles);
    return remarks;
  }

  private static void addFiles(List<String> remarks, String title, List<String> files) {
    if (!files.isEmpty()) {
      remarks.add(title + ": " + Printable.line(Listing.some(files, FILES_NAMED)) + ".");
    }
  }
}
