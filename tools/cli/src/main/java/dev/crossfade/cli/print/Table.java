package dev.crossfade.cli.print;

import java.io.PrintWriter;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Prints rows in aligned columns, under their headings. */
public final class Table {
  private static final String GAP = "  ";

  private final List<String> headings;
  private int[] minWidths = {};
  private int maxWidth = Integer.MAX_VALUE;
  private final Set<String> rightAligned = new HashSet<>();

  public Table(List<String> headings) {
    this.headings = headings;
  }

  /** The least widths of the first columns. */
  public Table minWidths(int... widths) {
    minWidths = widths.clone();
    return this;
  }

  /** A longer cell shifts the rest of its own row, and does not widen the column. */
  public Table maxWidth(int width) {
    maxWidth = width;
    return this;
  }

  /** Aligns the columns with these headings. */
  public Table alignRight(String... columns) {
    Collections.addAll(rightAligned, columns);
    return this;
  }

  /** Asks for each row's cells twice, so that a million rows are never held as text. */
  public <T> void print(Iterable<T> rows, Function<T, List<String>> cellsOf, PrintWriter out) {
    int[] widths = Arrays.copyOf(minWidths, headings.size());
    widen(widths, headings);
    rows.forEach(row -> widen(widths, cellsOf.apply(row)));
    out.print(line(headings, widths));
    rows.forEach(row -> out.print(line(cellsOf.apply(row), widths)));
  }

  private void widen(int[] widths, List<String> cells) {
    Arrays.setAll(widths, i -> Math.min(maxWidth, Math.max(widths[i], cells.get(i).length())));
  }

  private String line(List<String> cells, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cells.get(i);
      boolean isRight = rightAligned.contains(headings.get(i));
      line.append(isRight ? "" : cell);
      for (int width = cell.length(); width < widths[i]; width++) {
        line.append(' ');
      }
      line.append(isRight ? cell : "").append(GAP);
    }
    while (line.length() > 0 && line.charAt(line.length() - 1) == ' ') {
      line.setLength(line.length() - 1);
    }
    return line + "\n";
  }
}
