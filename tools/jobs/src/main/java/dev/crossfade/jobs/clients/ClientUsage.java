package dev.crossfade.jobs.clients;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The answer for some logs. Its fields are what {@code --json} prints. */
public final class ClientUsage {

  public final long calls;
  public final long unreadableLines;
  public final long callsWithoutVersionField;
  public final List<String> skippedFiles;
  public final List<String> filesWithOnlyUnreadableLines;
  public final List<Row> versions;
  public final List<Row> rows;

  private ClientUsage(LogFiles files, List<Row> rows, Set<Column> columns) {
    this.rows = columns.contains(Column.version) ? rows : Summary.of(rows);
    Map<String, Row> totals = new HashMap<>();
    rows.forEach(row -> totals.merge(row.version, row.ofVersion(), Row::add));
    versions = totals.values().stream().sorted(Row.MOST_PRESSING_FIRST).collect(toList());
    calls = versions.stream().mapToLong(Row::calls).sum();
    unreadableLines = files.logs().stream().mapToLong(log -> log.unreadableLines.sum()).sum();
    callsWithoutVersionField =
        files.logs().stream().mapToLong(log -> log.callsWithoutVersionField.sum()).sum();
    skippedFiles = files.skipped();
    filesWithOnlyUnreadableLines =
        files.logs().stream()
            .filter(log -> log.readableLines.sum() == 0 && log.unreadableLines.sum() > 0)
            .map(log -> log.name)
            .collect(toList());
  }

  /**
   * Counts the calls in audit logs.
   *
   * @param paths plain or gzipped logs, directories of them, or {@code -} for standard input
   * @param columns what a row is for. Without the version, each row has one verdict for all
   * @param users whose calls to count, or none for everybody's
   * @param since the time before which calls are skipped, in the logs' time zone
   */
  public static ClientUsage of(
      List<String> paths, Set<Column> columns, Set<String> users, Optional<LocalDateTime> since)
      throws IOException, InterruptedException {
    LogFiles files = new LogFiles(paths);
    long earliest = since.map(Timestamps::of).orElse(Timestamps.NONE);
    List<AuditLog> logs = files.logs();

    Tally tally = new Tally(columns, users);
    new CounterThreads(logs, () -> new LineCounter(tally, earliest)).countAll();
    ClientUsage usage = new ClientUsage(files, tally.sortedRows(), columns);
    // An empty answer would pass for "nobody must move".
    if (logs.stream().allMatch(log -> log.readableLines.sum() == 0)) {
      throw new CrossfadeException(
          String.format(
              "found no line of a NameNode's audit log in %s, and %d other lines",
              logs.size() == 1 ? logs.get(0) : logs.size() + " files", usage.unreadableLines));
    }
    if (usage.calls == 0 && !users.isEmpty()) {
      throw new CrossfadeException(
          "the logs have no call of "
              + Printable.quote(String.join(", ", users))
              + (since.isPresent() ? " since " + Timestamps.format(earliest) : ""));
    }
    if (usage.calls == 0) {
      throw new CrossfadeException("the logs end before " + Timestamps.format(earliest));
    }
    return usage;
  }

  public boolean has(Verdict verdict) {
    return versions.stream().anyMatch(version -> version.verdict == verdict);
  }
}
