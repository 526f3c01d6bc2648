package dev.crossfade.cli.diff;

import dev.crossfade.checks.diff.ConfigurationDiff;
import dev.crossfade.checks.diff.Difference;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;

/** What {@code diff} prints. */
final class DiffReport {
  private DiffReport() {}

  static void print(ConfigurationDiff diff, PrintWriter out) {
    out.printf("A: %s%nB: %s%n", Printable.line(diff.a), Printable.line(diff.b));
    Difference.Kind kind = null;
    for (Difference difference : diff.differences) {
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
    diff.notes.forEach(note -> out.println(Printable.line(note)));
    out.println(
        diff.differences.isEmpty() ? "No differences." : "Differences: " + diff.differences.size());
  }
}
