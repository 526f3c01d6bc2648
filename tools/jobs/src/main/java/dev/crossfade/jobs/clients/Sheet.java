package dev.crossfade.jobs.clients;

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
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Prints a census as a table or as CSV. Names come from clients, so they are kept as text. */
final class Sheet {
  /** A longer cell pushes its own row aside, and does not widen the others. */
  private static final int MAX_WIDTH = 60;

  private static final String FORMULA_STARTS = "=+-@";

  private final ClientReport census;
  private final Set<Column> columns;

  /** A million rows have a few thousand names. */
  private final Map<String, String> shown = new HashMap<>();

  Sheet(ClientReport census, Set<Column> columns) {
    this.census = census;
    this.columns = columns;
  }

  void printCsv(PrintWriter out) {
    out.print(String.join(",", headings(columns)) + "\n");
    for (Row row : census.rows) {
      out.print(String.join(",", cells(row, columns, Sheet::csv)) + "\n");
    }
  }

  private static String csv(String name) {
    String text = Printable.line(name);
    String start = text.trim();
    if (!start.isEmpty() && FORMULA_STARTS.indexOf(start.charAt(0)) >= 0) {
      text = "'" + text;
    }
    return text.matches("[^\",;]*") ? text : '"' + text.replace("\"", "\"\"") + '"';
  }

  /** The totals come last, where a terminal still shows them. */
  void printTable(PrintWriter out) {
    if (columns.size() > 1) {
      printTable(census.rows, columns, out);
    }
    printTable(census.versions, EnumSet.of(Column.version), out);
    census.remarks().forEach(out::println);
  }

  private void printTable(List<Row> rows, Set<Column> by, PrintWriter out) {
    List<String> headings = headings(by);
    headings.replaceAll(heading -> heading.toUpperCase(Locale.ROOT).replace('_', ' '));
    int[] widths = headings.stream().mapToInt(String::length).toArray();
    for (Row row : rows) {
      List<String> cells = cells(row, by, Printable::line);
      Arrays.setAll(widths, i -> Math.min(MAX_WIDTH, Math.max(widths[i], cells.get(i).length())));
    }
    out.print(aligned(headings, widths));
    for (Row row : rows) {
      out.print(aligned(cells(row, by, Printable::line), widths));
    }
    out.println();
  }

  private static String aligned(List<String> cells, int[] widths) {
    int calls = cells.size() - 2;
    StringBuilder line = new StringBuilder();
    for (int i = 0; i <= calls; i++) {
      line.append(i == calls ? "" : cells.get(i));
      for (int blank = cells.get(i).length(); blank < widths[i]; blank++) {
        line.append(' ');
      }
      line.append(i == calls ? cells.get(i) : "").append("  ");
    }
    return line.append(cells.get(calls + 1)).toString().trim() + "\n";
  }

  private static List<String> headings(Set<Column> by) {
    return select(by, "verdict", "version", "user", "via", "host", "calls", "last_seen");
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
        Long.toString(row.calls),
        lastSeen == null ? "" : lastSeen);
  }

  private String show(@Nullable String name, Function<String, String> escape) {
    return name == null ? "" : shown.computeIfAbsent(name, escape);
  }

  /** Leaves out the host, and the user with the service, unless rows are by those. */
  private static List<String> select(Set<Column> by, String... all) {
    List<String> cells = new ArrayList<>(Arrays.asList(all));
    if (!by.contains(Column.host)) {
      cells.remove(4);
    }
    if (!by.contains(Column.user)) {
      cells.subList(2, 4).clear();
    }
    return cells;
  }
}
