package dev.crossfade.cli.jobs;

import dev.crossfade.cli.print.Csv;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A line for each row and runtime, printed as it comes. */
final class CsvPrinter implements RowPrinter {
  private final PrintWriter out;

  CsvPrinter(Grouping by, PrintWriter out) {
    this.out = out;
    List<String> headings = new ArrayList<>(by.fields);
    headings.add("runtime");
    headings.addAll(Row.FIGURES);
    Csv.printRow(headings, out);
  }

  @Override
  public void add(Row row) {
    List<String> first = new ArrayList<>();
    row.values.forEach(value -> first.add(Csv.cell(value.toString())));
    row.runtimes.forEach(
        (runtime, counts) -> {
          List<String> cells = new ArrayList<>(first);
          cells.add(Csv.cell(runtime));
          Row.figuresOf(counts).forEach(figure -> cells.add(Objects.toString(figure, "")));
          Csv.printRow(cells, out);
        });
  }

  @Override
  public void finish(Summary summary) {
    out.flush();
  }
}
