package dev.crossfade.roll.rehearsal;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The table at the end of a rehearsal. */
final class Report {
  private Report() {}

  static void print(List<Outcome> outcomes, String client, PrintWriter out) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(Arrays.asList("JOB", "CLIENT", "RUNTIME", "NODES USED", "RESULT"));
    List<String> faults = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      if (!outcome.passed() && !faults.contains(outcome.fault())) {
        faults.add(outcome.fault());
      }
      String result =
          outcome.passed() ? "ok" : "FAILED [" + (faults.indexOf(outcome.fault()) + 1) + "]";
      rows.add(
          Arrays.asList(
              outcome.job,
              outcome.client,
              outcome.runtime,
              String.join(", ", outcome.nodes()),
              result));
    }
    out.println();
    printAligned(rows, out);
    out.println();
    for (int i = 0; i < faults.size(); i++) {
      out.println("[" + (i + 1) + "] " + faults.get(i));
    }
    long passed = outcomes.stream().filter(Outcome::passed).count();
    out.println(
        passed + " of " + outcomes.size() + " jobs gave the right output on one Hadoop version.");
    out.println(client);
  }

  private static void printAligned(List<List<String>> rows, PrintWriter out) {
    StringBuilder format = new StringBuilder();
    for (int i = 0; i < rows.get(0).size() - 1; i++) {
      int column = i;
      int width = rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(0);
      format.append("%-").append(width).append("s  ");
    }
    rows.forEach(row -> out.printf(format + "%s%n", row.toArray()));
  }
}
