package dev.crossfade.cli.scan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.crossfade.checks.scan.BundledLibrary;
import dev.crossfade.checks.scan.Finding;
import dev.crossfade.checks.scan.ScanResult;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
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
        scan.findings.stream()
            .filter(finding -> finding.patch == null)
            .flatMap(ScanReport::linesOf));
    section(out, "Links with a patch", patched.stream().flatMap(ScanReport::linesOf));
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
        "Hadoop %s to %s: %s. Classes checked: %,d. Faults: %,d. Covered by a patch: %,d.%n",
        scan.from,
        scan.to,
        verdict(),
        scan.classesChecked,
        scan.findings.size(),
        patched.size());
  }

  private String verdict() {
    if (scan.links) {
      return "the job links";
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
    List<String> lines = new ArrayList<>();
    String where = finding.patchedInContainers ? "" : ", in clients only";
    lines.add(
        String.format(
            "%s %s (%s)",
            finding.subject,
            finding.problem,
            finding.patch == null ? finding.error : "patch " + finding.patch + where));
    finding.callers.entrySet().stream()
        .limit(CALLERS_SHOWN)
        .forEach(caller -> lines.add("    " + caller.getKey() + " in " + caller.getValue()));
    if (finding.callers.size() > CALLERS_SHOWN) {
      lines.add(
          "    and " + (finding.callers.size() - CALLERS_SHOWN) + " more, which --json lists");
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
