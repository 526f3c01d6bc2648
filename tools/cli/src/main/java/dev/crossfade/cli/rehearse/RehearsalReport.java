package dev.crossfade.cli.rehearse;

import dev.crossfade.cli.print.Table;
import dev.crossfade.roll.rehearsal.Outcome;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The table at the end of a rehearsal. */
final class RehearsalReport {
  private RehearsalReport() {}

  static void print(List<Outcome> outcomes, String client, PrintWriter out) {
    List<List<String>> rows = new ArrayList<>();
    List<String> faults = new ArrayList<>();
    for (Outcome outcome : outcomes) {
      if (!outcome.passed() && !faults.contains(outcome.fault())) {
        faults.add(outcome.fault());
      }
      String result =
          outcome.passed()
              ? outcome.plannedFailure.map(any -> "failed as planned").orElse("ok")
              : "FAILED [" + (faults.indexOf(outcome.fault()) + 1) + "]";
      rows.add(
          Arrays.asList(
              outcome.job,
              outcome.client,
              outcome.runtime,
              String.join(", ", outcome.nodes()),
              result));
    }
    out.println();
    new Table(Arrays.asList("JOB", "CLIENT", "RUNTIME", "NODES USED", "RESULT"))
        .print(rows, row -> row, out);
    out.println();
    for (int i = 0; i < faults.size(); i++) {
      out.println("[" + (i + 1) + "] " + faults.get(i));
    }
    long planned = outcomes.stream().filter(outcome -> outcome.plannedFailure.isPresent()).count();
    long passed = outcomes.stream().filter(Outcome::passed).count() - planned;
    out.printf(
        "%d of %d jobs gave the right output on one Hadoop version%s.%n",
        passed, outcomes.size() - planned, planned > 0 ? ", and one more failed as planned" : "");
    out.println(client);
    out.flush();
  }
}
