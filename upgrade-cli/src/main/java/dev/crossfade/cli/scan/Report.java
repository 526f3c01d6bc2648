package dev.crossfade.cli.scan;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.crossfade.agent.PatchPreview;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The result of a scan. Its fields are what {@code --json} prints. */
final class Report {
  final String from;
  final String to;
  final int classesChecked;

  /** Whether patches cover every finding. */
  final boolean links;

  final List<Finding> findings;
  final List<Bundle> bundles;

  /** By patch, the job's classes that need it only after the move, as Hive's check of versions. */
  final SortedMap<String, SortedSet<String>> patchedClasses = new TreeMap<>();

  final Set<String> unreadable;

  Report(HadoopVersion from, HadoopVersion to, Move move, List<String> packages)
      throws IOException {
    this.from = from.toString();
    this.to = to.toString();
    Scanner scanner = new Scanner(move, packages);
    classesChecked = scanner.checked().size();
    bundles = Bundle.in(move, scanner.usersOfCopies());
    try (URLClassLoader loader = move.loaderOn(move.newRuntime)) {
      List<Cure> cures = Cure.allFor(move, loader);
      findings = Finding.of(scanner.breakages(), move, cures);
      cures.forEach(cure -> addPatchedClasses(cure.patch, move, scanner.checked()));
    }
    dropThosePatchedToday(move);
    links = findings.stream().allMatch(finding -> finding.patch != null);
    unreadable = move.job.unreadable();
  }

  private void addPatchedClasses(PatchPreview patch, Move move, Set<String> checked) {
    for (String type : patch.types()) {
      if (checked.contains(type) && !move.isCopy(type)) {
        patchedClasses
            .computeIfAbsent(patch.id(), id -> new TreeSet<>())
            .add(Signatures.dotted(type));
      }
    }
  }

  private void dropThosePatchedToday(Move move) throws IOException {
    if (!patchedClasses.isEmpty()) {
      try (URLClassLoader loader = move.loaderOn(move.oldRuntime)) {
        for (PatchPreview patch : PatchPreview.allOn(loader)) {
          Set<String> classes = patchedClasses.getOrDefault(patch.id(), new TreeSet<>());
          patch.types().forEach(type -> classes.remove(Signatures.dotted(type)));
        }
      }
      patchedClasses.values().removeIf(Set::isEmpty);
    }
  }

  boolean hasFindings() {
    return !(findings.isEmpty()
        && bundles.isEmpty()
        && patchedClasses.isEmpty()
        && unreadable.isEmpty());
  }

  void print(PrintWriter out) {
    Map<Boolean, List<Finding>> covered =
        findings.stream().collect(Collectors.partitioningBy(finding -> finding.patch != null));
    List<Finding> open = requireNonNull(covered.get(false));
    List<Finding> cured = requireNonNull(covered.get(true));
    section(out, "Does not link", open.stream().flatMap(finding -> finding.lines().stream()));
    section(out, "Links with a patch", cured.stream().flatMap(finding -> finding.lines().stream()));
    section(
        out,
        "Classes of the job that need a patch",
        patchedClasses.entrySet().stream()
            .flatMap(
                patch ->
                    patch.getValue().stream().map(n -> n + " (patch " + patch.getKey() + ")")));
    section(out, "Bundled", bundles.stream().flatMap(bundle -> bundle.lines().stream()));
    section(out, "Malformed, and not checked", unreadable.stream());
    out.printf(
        Locale.ROOT,
        "Hadoop %s to %s: the job %s. Classes checked: %,d. Faults: %,d. Covered by a patch:"
            + " %,d.%n",
        from,
        to,
        links ? "links" : "does not link in full",
        classesChecked,
        findings.size(),
        cured.size());
  }

  private static void section(PrintWriter out, String title, Stream<String> lines) {
    String text = lines.map(line -> "  " + Printable.line(line) + "\n").collect(joining());
    if (!text.isEmpty()) {
      out.print(title + "\n" + text + "\n");
    }
  }
}
