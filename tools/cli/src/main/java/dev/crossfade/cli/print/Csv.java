package dev.crossfade.cli.print;

import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.List;

/** Writes CSV in which a spreadsheet takes every cell as text. */
public final class Csv {
  private static final String FORMULA_STARTS = "=+-@";

  private Csv() {}

  /** Any text that came from a user goes through {@link #cell} first. */
  public static void printRow(List<String> cells, PrintWriter out) {
    out.print(String.join(",", cells) + "\n");
  }

  public static String cell(String value) {
    String text = Printable.line(value);
    String start = text.trim();
    if (!start.isEmpty() && FORMULA_STARTS.indexOf(start.charAt(0)) >= 0) {
      text = "'" + text;
    }
    return text.matches("[^\",;]*") ? text : '"' + text.replace("\"", "\"\"") + '"';
  }
}
