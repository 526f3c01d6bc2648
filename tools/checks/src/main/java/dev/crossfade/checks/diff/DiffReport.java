package dev.crossfade.checks.diff;

import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.List;

/** What {@code diff} prints. */
final class DiffReport {
  private final String a;
  private final String b;
  private final List<Difference> differences;
  private final List<String> notes;

  DiffReport(String a, String b, List<Difference> differences, List<String> notes) {
    this.a = a;
    this.b = b;
    this.differences = differences;
    this.notes = notes;
  }

  void print(PrintWriter out) {
    out.printf("A: %s%nB: %s%n", Printable.line(a), Printable.line(b));
    Difference.Kind kind = null;
    for (Difference difference : differences) {
      if (difference.kind != kind) {
        kind = difference.kind;
        out.printf("%n%s%n", kind.heading);
      }
      String key = difference.a.key;
      out.println(
          "  "
              + Printable.line(
                  key.equals(difference.b.key) ? key : key + " -> " + difference.b.key));
      String left = Printable.line(difference.a.toString());
      String right = Printable.line(difference.b.toString());
      out.println(
          left.equals(right) && kind != Difference.Kind.CHANGED
              ? "    " + left
              : String.format("    A: %s%n    B: %s", left, right));
    }
    out.println();
    notes.forEach(note -> out.println(Printable.line(note)));
    out.println(differences.isEmpty() ? "No differences." : "Differences: " + differences.size());
  }
}
