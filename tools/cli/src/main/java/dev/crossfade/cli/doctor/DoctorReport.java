package dev.crossfade.cli.doctor;

import dev.crossfade.checks.doctor.Finding;
import dev.crossfade.checks.doctor.Severity;
import dev.crossfade.cluster.conf.SiteXml;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.selector.Printable;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What {@code doctor} prints. */
final class DoctorReport {
  private static final int NAMES_SHOWN = 5;

  private final List<String> checked;
  private final List<String> notChecked;
  private final List<Finding> findings;

  DoctorReport(List<String> checked, List<String> notChecked, List<Finding> findings) {
    this.checked = checked;
    this.notChecked = notChecked;
    this.findings = findings;
  }

  void print(PrintWriter out) {
    checked.forEach(line -> out.println("Checked: " + Printable.line(line)));
    notChecked.forEach(line -> out.println("Not checked: " + Printable.line(line)));
    for (Finding finding : findings) {
      out.printf(
          "%n%s %s, at the %s%n  %s%n",
          finding.severity().name(),
          finding.id(),
          finding.phase(),
          Printable.line(finding.problem()));
      if (!finding.daemons().isEmpty()) {
        out.println("  On: " + Printable.line(Listing.some(finding.daemons(), NAMES_SHOWN)));
      }
      out.println("  Fix: " + Printable.line(finding.fix()));
    }
    long errors = findings.stream().filter(finding -> finding.severity() == Severity.ERROR).count();
    out.println();
    out.println(
        findings.isEmpty()
            ? "No findings."
            : "Errors: " + errors + ". Warnings: " + (findings.size() - errors) + ".");
  }

  /** The properties that fix findings, by site file. */
  void printXml(PrintWriter out) {
    Map<String, Map<String, String>> byFile = new TreeMap<>();
    for (Finding finding : findings) {
      finding
          .properties()
          .forEach(
              (key, value) ->
                  byFile
                      .computeIfAbsent(Finding.fileOf(key), file -> new LinkedHashMap<>())
                      .putIfAbsent(key, value));
    }
    byFile.forEach(
        (file, properties) -> out.printf("<!-- %s -->%n%s", file, SiteXml.of(properties)));
    long others = findings.stream().filter(finding -> finding.properties().isEmpty()).count();
    if (others > 0) {
      out.printf("<!-- Findings that take more than a property: %d -->%n", others);
    }
  }
}
