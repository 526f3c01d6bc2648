package dev.crossfade.cli.clients;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.crossfade.cli.print.Csv;
import dev.crossfade.cli.print.Table;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.jobs.clients.ClientUsage;
import dev.crossfade.jobs.clients.Column;
import dev.crossfade.jobs.clients.Row;
import dev.crossfade.jobs.clients.Verdict;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Prints the calls by client as a table or as CSV. Names come from clients, so they are kept as
 * text.
 */
final class ClientsReport {

  private static final int MAX_WIDTH = 60;
  private static final int FILES_NAMED = 5;

  private final ClientUsage usage;
  private final Set<Column> columns;

  /** A million rows have a few thousand names. */
  private final Map<String, String> shown = new HashMap<>();

  ClientsReport(ClientUsage usage, Set<Column> columns) {
    this.usage = usage;
    this.columns = columns;
  }

  void printCsv(PrintWriter out) {
    Csv.printRow(headings(columns), out);
    for (Row row : usage.rows) {
      Csv.printRow(cells(row, columns, Csv::cell), out);
    }
  }

  /** The totals come last, where a terminal still shows them. */
  void printTable(int limit, PrintWriter out) {
    if (!columns.equals(EnumSet.of(Column.version))) {
      int rows = usage.rows.size();
      printTable(usage.rows.subList(0, Math.min(limit, rows)), columns, out);
      if (rows > limit) {
        out.printf(
            Locale.ROOT,
            "These are the first %,d of %,d rows. --limit 0 prints all.%n%n",
            limit,
            rows);
      }
    }
    printTable(usage.versions, EnumSet.of(Column.version), out);
    if (!columns.contains(Column.version)) {
      out.println(countOfVerdicts());
    }
    remarks().forEach(out::println);
  }

  private String countOfVerdicts() {
    String subject =
        columns.size() > 1 ? "Users on hosts" : columns.contains(Column.user) ? "Users" : "Hosts";
    Map<Verdict, Long> counts =
        usage.rows.stream().collect(groupingBy(row -> row.verdict, TreeMap::new, counting()));
    return counts.entrySet().stream()
        .map(count -> String.format(Locale.ROOT, "%,d %s", count.getValue(), count.getKey()))
        .collect(joining(", ", subject + ": ", "."));
  }

  private void printTable(List<Row> rows, Set<Column> by, PrintWriter out) {
    List<String> headings = headings(by);
    headings.replaceAll(heading -> heading.toUpperCase(Locale.ROOT).replace('_', ' '));
    new Table(headings)
        .maxWidth(MAX_WIDTH)
        .alignRight("CALLS", "OTHER CALLS")
        .print(rows, row -> cells(row, by, Printable::line), out);
    out.println();
  }

  private static List<String> headings(Set<Column> by) {
    return select(
        by, "verdict", "version", "user", "via", "host", "calls", "last_seen", "other_calls");
  }

  private List<String> cells(Row row, Set<Column> by, Function<String, String> escape) {
    String lastSeen = row.lastSeen();
    return select(
        by,
        row.verdict.toString(),
        show(row.version, escape),
        show(row.user, escape),
        show(row.via, escape),
        show(row.host, escape),
        Long.toString(row.calls()),
        lastSeen == null ? "" : lastSeen,
        Long.toString(row.otherCalls()));
  }

  private String show(@Nullable String name, Function<String, String> escape) {
    return name == null ? "" : shown.computeIfAbsent(name, escape);
  }

  /** Leaves out the cells that such rows do not have. */
  private static List<String> select(Set<Column> by, String... all) {
    List<String> cells = new ArrayList<>(Arrays.asList(all));
    if (by.contains(Column.version)) {
      cells.remove(7);
    }
    if (!by.contains(Column.host)) {
      cells.remove(4);
    }
    if (!by.contains(Column.user)) {
      cells.subList(2, 4).clear();
    }
    return cells;
  }

  /** What the rows do not show. */
  List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    remarks.add(
        String.format(
            Locale.ROOT, "Calls: %,d. Unreadable lines: %,d.", usage.calls, usage.unreadableLines));
    if (usage.callsWithoutVersionField > 0) {
      remarks.add(
          String.format(
              Locale.ROOT,
              "Calls that are unknown because their NameNode ran without the agent: %,d.",
              usage.callsWithoutVersionField));
    }
    addFiles(
        remarks,
        "Files in which no line is a NameNode's audit line",
        usage.filesWithOnlyUnreadableLines);
    addFiles(remarks, "Skipped, as they are not files named like an audit log", usage.skippedFiles);
    return remarks;
  }

  private static void addFiles(List<String> remarks, String title, List<String> files) {
    if (!files.isEmpty()) {
      remarks.add(title + ": " + Printable.line(Listing.some(files, FILES_NAMED)) + ".");
    }
  }
}
