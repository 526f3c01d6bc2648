package dev.crossfade.cli.compare;

import static java.util.stream.Collectors.joining;

import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.compare.BatchResult;
import dev.crossfade.compare.JobResult;
import dev.crossfade.compare.OutputComparison;
import dev.crossfade.compare.Run;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** What {@code compare} prints. */
final class CompareReport {
  private CompareReport() {}

  static void print(BatchResult result, PrintWriter out) {
    for (JobResult job : result.jobs) {
      out.println(
          Printable.line(job.name) + ": " + job.verdict().toString().toUpperCase(Locale.ROOT));
      detailsOf(job).forEach(line -> out.println("  " + Printable.line(line)));
      out.println();
    }
    if (!result.rules.isEmpty()) {
      out.println("To move the jobs that matched:");
      out.println(
          result.rules.stream()
              .map(rule -> " \\\n    --rule " + ShellWord.of(rule))
              .collect(joining("", "  crossfade policy set", "")));
    }
    out.flush();
  }

  private static List<String> detailsOf(JobResult job) {
    List<String> lines = new ArrayList<>();
    job.leader().ifPresent(run -> lines.add("Leader: " + describe(run)));
    job.shadow().ifPresent(run -> lines.add("Shadow: " + describe(run)));
    for (OutputComparison output : job.outputs) {
      String counts =
          output.byRecord
              ? String.format(
                  Locale.ROOT,
                  "%,d records, and %,d in the shadow's",
                  output.leaderRecords,
                  output.shadowRecords)
              : "compared by its bytes";
      lines.add("Output: " + output.output + ", " + counts);
      output.onlyInLeader.forEach(record -> lines.add("  - " + record));
      output.onlyInShadow.forEach(record -> lines.add("  + " + record));
    }
    if (!job.counters.isEmpty()) {
      lines.add("Counters: " + job.counters.size() + " compared");
    }
    lines.addAll(job.notes);
    return lines;
  }

  private static String describe(Run run) {
    return String.format(Locale.ROOT, "%s, %.1f s, %s", run.runtime, run.seconds, run.log);
  }
}
