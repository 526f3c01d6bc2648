package dev.crossfade.cli.scan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.scan.BundledLibrary;
import dev.crossfade.checks.scan.ChangedProvider;
import dev.crossfade.checks.scan.Finding;
import dev.crossfade.checks.scan.ScanResult;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What {@code scan} prints for a person. */
final class ScanReport {
  private static final int CALLERS_SHOWN = 3;

  private final ScanResult scan;

  ScanReport(ScanResult scan) {
    this.scan = scan;
  }

  void print(PrintWriter out) {
    List<Finding> patched =
        scan.findings.stream().filter(finding -> finding.patch != null).collect(toList());
    section(
        out,
        "Does not link",
        scan.findings.stream().filter(Finding::remains).flatMap(ScanReport::linesOf));
    section(out, "Links with a patch", patched.stream().flatMap(ScanReport::linesOf));
    section(out, "Links with borrowed libraries", borrowed().flatMap(ScanReport::linesOf));
    section(
        out,
        "To do without borrowed libraries, ship these jars and set mapreduce.job.classloader=true",
        borrowed().map(finding -> finding.borrowedJar).distinct().sorted());
    section(out, "Changed providers", scan.changedProviders.stream().flatMap(ScanReport::linesOf));
    section(
        out,
        "Classes of the job that need a patch",
        scan.patchedClasses.entrySet().stream()
            .flatMap(
                patch ->
                    patch.getValue().stream().map(n -> n + " (patch " + patch.getKey() + ")")));
    section(out, "Bundled", scan.bundles.stream().flatMap(ScanReport::linesOf));
    section(out, "Malformed, and not checked", scan.unreadable.stream());
    section(out, "Not checked", scan.notChecked.stream());
    if (scan.classesChecked == 0 && scan.unreadable.isEmpty()) {
      out.println(
          "If a Hadoop home has the job's own classes, check them with --job-first --package"
              + " NAME.");
    }
    out.printf(
        Locale.ROOT,
        "Hadoop %s to %s: %s. Classes checked: %,d. Faults: %,d. Covered by a patch: %,d.%s%n",
        scan.from,
        scan.to,
        verdict(),
        scan.classesChecked,
        scan.findings.size(),
        patched.size(),
        borrows()
            ? String.format(Locale.ROOT, " By a borrowed library: %,d.", borrowed().count())
            : "");
  }

  private Stream<Finding> borrowed() {
    return scan.findings.stream().filter(finding -> finding.borrowedJar != null);
  }

  private boolean borrows() {
    return borrowed().findAny().isPresent();
  }

  private String verdict() {
    if (scan.links) {
      return borrows() ? "the job links with borrowed libraries" : "the job links";
    }
    if (!scan.isCovered()) {
      return "the job does not link in full";
    }
    return scan.classesChecked == 0
        ? "no class of the job was checked"
        : "the job was not checked in full";
  }

  private static void section(PrintWriter out, String title, Stream<String> lines) {
    String text = lines.map(line -> "  " + Printable.line(line) + "\n").collect(joining());
    if (!text.isEmpty()) {
      out.print(title + "\n" + text + "\n");
    }
  }

  private static Stream<String> linesOf(Finding finding) {
    String remark = finding.error;
    if (finding.patch != null) {
      remark = "patch " + finding.patch + (finding.patchedInContainers ? "" : ", in clients only");
    } else if (finding.borrowedJar != null) {
      remark = "borrows " + finding.borrowedJar;
    }
    return withCallers(
        String.format("%s %s (%s)", finding.subject, finding.problem, remark), finding.callers);
  }

  private static Stream<String> linesOf(ChangedProvider provider) {
    return withCallers(
        String.format(
            "%s comes from %s today, and from %s after the move (%s)",
            provider.service,
            namesOf(provider.before),
            namesOf(provider.after),
            provider.keptByBorrowing ? "unchanged with borrowed libraries" : "results may differ"),
        provider.callers);
  }

  private static String namesOf(Set<String> providers) {
    return providers.isEmpty() ? "its default provider" : String.join(", ", providers);
  }

  private static Stream<String> withCallers(String heading, Map<String, String> callers) {
    List<String> lines = new ArrayList<>();
    lines.add(heading);
    callers.entrySet().stream()
        .limit(CALLERS_SHOWN)
        .forEach(caller -> lines.add("    " + caller.getKey() + " in " + caller.getValue()));
    if (callers.size() > CALLERS_SHOWN) {
      lines.add("    and " + (callers.size() - CALLERS_SHOWN) + " more, which --json lists");
    }
    return lines.stream();
  }

  private static Stream<String> linesOf(BundledLibrary bundle) {
    List<String> lines = new ArrayList<>();
    lines.add(
        String.format(
            Locale.ROOT,
            "%s in %s: of its %,d classes, %,d can load from the job today and %,d after the move",
            bundle.library,
            bundle.jar,
            bundle.classes,
            bundle.loadedBefore,
            bundle.loadedAfter));
    if (bundle.caller != null) {
      lines.add("    such as for " + bundle.caller);
    }
    return lines.stream();
  }
}
