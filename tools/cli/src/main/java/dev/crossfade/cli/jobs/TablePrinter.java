package dev.crossfade.cli.jobs;

import static java.util.stream.Collectors.joining;

import dev.crossfade.cli.print.Table;
import dev.crossfade.jobs.history.Counts;
import dev.crossfade.jobs.history.Target;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A table for people, with a line for each row and runtime, and a summary below it. */
final class TablePrinter implements RowPrinter {
  private static final int MAX_NAME_LENGTH = 50;
  private static final int MAX_MESSAGE_LENGTH = 90;
  private static final int SECONDS_OF_HOUR = 3_600;

  private final Grouping by;
  private final Target target;
  private final Instant since;
  private final PrintWriter out;
  private final List<String> headings;
  private final List<List<String>> lines = new ArrayList<>();
  private long rows;

  TablePrinter(Grouping by, Target target, Instant since, PrintWriter out) {
    this.by = by;
    this.target = target;
    this.since = since;
    this.out = out;
    headings = new ArrayList<>();
    if (by == Grouping.JOB) {
      addHeadings("verdict,user,name,runtime,runs,failed,median,last application");
    } else if (by == Grouping.CAUSE) {
      addHeadings("runtime,runs,last application,class,message");
    } else {
      by.fields.forEach(field -> addHeadings(field.replaceAll("[A-Z]", " $0")));
      addHeadings("runtime,runs,failed,vcore hours");
    }
  }

  private void addHeadings(String words) {
    headings.addAll(Arrays.asList(words.toUpperCase(Locale.ROOT).split(",", -1)));
  }

  @Override
  public void add(Row row) {
    rows++;
    boolean first = true;
    for (Map.Entry<String, Counts> runtime : row.runtimes.entrySet()) {
      List<String> cells = new ArrayList<>();
      for (String heading : headings) {
        int field = indexOf(heading);
        if (field < 0) {
          cells.add(figure(heading, runtime.getKey(), runtime.getValue()));
        } else {
          cells.add(first ? shorten(row.values.get(field).toString()) : "");
        }
      }
      lines.add(cells);
      first = false;
    }
  }

  private int indexOf(String heading) {
    for (int i = 0; i < by.fields.size(); i++) {
      if (by.fields.get(i).equalsIgnoreCase(heading.replace(" ", ""))) {
        return i;
      }
    }
    return -1;
  }

  private String shorten(String text) {
    int limit = by == Grouping.CAUSE ? MAX_MESSAGE_LENGTH : MAX_NAME_LENGTH;
    String line = Printable.line(text);
    return line.length() > limit ? line.substring(0, limit - 3) + "..." : line;
  }

  private static String figure(String heading, String runtime, Counts counts) {
    switch (heading) {
      case "RUNTIME":
        return runtime.isEmpty() ? "(unknown)" : Printable.line(runtime);
      case "RUNS":
        return format("%,d", counts.runs());
      case "FAILED":
        return counts.decided() == 0 ? "-" : format("%.1f%%", 100 * counts.failureRate());
      case "MEDIAN":
        return counts.succeeded() == 0 ? "-" : time(counts.durations().median() / 1_000);
      default:
        return format("%,d", counts.vcoreSeconds() / SECONDS_OF_HOUR);
    }
  }

  /** With no more digits than the median has. */
  private static String time(double seconds) {
    if (seconds < 100) {
      return format("%.0f s", seconds);
    }
    return seconds < 100 * 60
        ? format(seconds < 10 * 60 ? "%.1f min" : "%.0f min", seconds / 60)
        : format("%.1f h", seconds / SECONDS_OF_HOUR);
  }

  @Override
  public void finish(Summary summary) {
    if (rows > 0) {
      new Table(headings)
          .alignRight("RUNS", "FAILED", "MEDIAN", "VCORE HOURS")
          .alignRight("REGRESSED", "HELD", "SLOWER", "NOT YET TRIED", "MOVED")
          .print(lines, cells -> cells, out);
      if (rows < summary.rows) {
        out.println(format("... and %,d more. Show them with --limit.", summary.rows - rows));
      }
      out.println();
    }
    printSummary(summary);
    out.flush();
  }

  private void printSummary(Summary summary) {
    Instant start = since.truncatedTo(ChronoUnit.SECONDS);
    if (summary.applications == 0) {
      out.println("No application that finished since " + start + " is on record and matches.");
      return;
    }
    out.println(
        format(
            "Applications since %s: %,d, of which %,d ran on %s.",
            start, summary.applications, summary.applicationsOnTarget, target));
    if (!summary.verdicts.isEmpty()) {
      out.println(
          summary.verdicts.entrySet().stream()
              .map(verdict -> format("%,d %s", verdict.getValue(), verdict.getKey()))
              .collect(joining(", ", "Jobs: ", ".")));
    }
    if (summary.applicationsOfRareJobs > 0) {
      out.println(
          format(
              "Applications whose job ran too seldom for a verdict: %,d. See --min-runs.",
              summary.applicationsOfRareJobs));
    }
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
