package dev.crossfade.checks.scan;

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

  /** Whether classes were checked, none was unreadable, and patches cover every finding. */
  final boolean links;

  final List<Finding> findings;
  final List<Bundle> bundles;

  /** By patch, the job's classes that need it only after the move, as Hive's check of versions. */
  final SortedMap<String, SortedSet<String>> patchedClasses = new TreeMap<>();

  /** Also the runtimes' classes, as a fault shows only against the class that is used. */
  final Set<String> unreadable = new TreeSet<>();

  final List<String> notChecked;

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
    Stream.of(move.job, move.oldRuntime, move.newRuntime)
        .forEach(classes -> unreadable.addAll(classes.unreadable()));
    notChecked = Coverage.gapsOf(move, to, scanner);
    links = isCovered() && classesChecked > 0 && unreadable.isEmpty();
  }

  private boolean isCovered() {
    return findings.stream().allMatch(finding -> finding.patch != null);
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
    section(out, "Not checked", notChecked.stream());
    if (classesChecked == 0 && unreadable.isEmpty()) {
      out.println(
          "If a Hadoop home has the job's own classes, check them with --job-first --package"
              + " NAME.");
    }
    out.printf(
        Locale.ROOT,
        "Hadoop %s to %s: %s. Classes checked: %,d. Faults: %,d. Covered by a patch:" + " %,d.%n",
        from,
        to,
        verdict(),
        classesChecked,
        findings.size(),
        cured.size());
  }

  private String verdict() {
    if (links) {
      return "the job links";
    }
    if (!isCovered()) {
      return "the job does not link in full";
    }
    return classesChecked == 0
        ? "no class of the job was checked"
        : "the job was not checked in full";
  }

  private static void section(PrintWriter out, String title, Stream<String> lines) {
    String text = lines.map(line -> "  " + Printable.line(line) + "\n").collect(joining());
    if (!text.isEmpty()) {
      out.print(title + "\n" + text + "\n");
    }
  }
}
