package dev.crossfade.cli.scan;

import static java.util.stream.Collectors.joining;

import dev.crossfade.checks.scan.BatchScan;
import dev.crossfade.checks.scan.Job;
import dev.crossfade.checks.scan.JobVerdict;
import dev.crossfade.cli.print.Table;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** What {@code scan} prints for many jobs. The totals come last, where a terminal shows them. */
final class BatchReport {
  private static final int MAX_WIDTH = 50;

  private final BatchScan batch;

  BatchReport(BatchScan batch) {
    this.batch = batch;
  }

  /** The whole report of each job that has more to say than its line in the table. */
  void printDetails(PrintWriter out) {
    for (JobVerdict job : batch.jobs) {
      if (job.scan != null && (job.scan.hasFindings() || !job.scan.notChecked.isEmpty())) {
        String title = job.application == null ? job.name : job.application.id + " " + job.name;
        out.println("== " + Printable.line(title));
        new ScanReport(job.scan).print(out);
        out.println();
      }
    }
  }

  void print(PrintWriter out) {
    boolean running = batch.jobs.stream().anyMatch(job -> job.application != null);
    new Table(
            running
                ? Arrays.asList(
                    "VERDICT", "APPLICATION", "USER", "RUNTIME", "NAME", "CLASSES", "WHY")
                : Arrays.asList("VERDICT", "JOB", "CLASSES", "WHY"))
        .maxWidth(MAX_WIDTH)
        .alignRight("CLASSES")
        .print(batch.jobs, BatchReport::cellsOf, out);
    out.println();
    batch.notListed.forEach(out::println);
    out.printf(
        Locale.ROOT,
        "Hadoop %s to %s. Jobs: %,d. %s%n",
        batch.from,
        batch.to,
        batch.jobs.size(),
        batch.verdicts.entrySet().stream()
            .map(count -> sentence(count.getKey().toString(), count.getValue()))
            .collect(joining(" ")));
  }

  private static String sentence(String verdict, int jobs) {
    return String.format(Locale.ROOT, "%C%s: %,d.", verdict.charAt(0), verdict.substring(1), jobs);
  }

  private static List<String> cellsOf(JobVerdict job) {
    String verdict = job.verdict.toString();
    String classes =
        String.format(Locale.ROOT, "%,d", job.scan == null ? 0 : job.scan.classesChecked);
    Job.Application application = job.application;
    List<String> cells =
        application == null
            ? Arrays.asList(verdict, job.name, classes, job.reason)
            : Arrays.asList(
                verdict,
                application.id,
                application.user,
                application.runtime == null ? "-" : application.runtime,
                job.name,
                classes,
                job.reason);
    cells.replaceAll(Printable::line);
    return cells;
  }
}
