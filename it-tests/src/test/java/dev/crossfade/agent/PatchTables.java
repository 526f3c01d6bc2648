package dev.crossfade.agent;

import static java.util.stream.Collectors.joining;

import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the manual's tables from the patches' declarations. Each follows a comment that names its
 * packages, or the group {@code formats}, whose patches stand in no other table. The manual itself
 * holds each patch's symptom, which is kept.
 */
final class PatchTables {
  private static final Pattern TABLE =
      Pattern.compile("(?m)^(<!-- Generated from the patches of: (.+) -->\n\n)(\\|.*\n)*");
  private static final String HEAD =
      "| Id | Symptom and fix | Group | Hadoop | JVM | Upstream"
          + " |\n|---|---|---|---|---|---|\n";

  private PatchTables() {}

  static String renewedIn(String page) {
    return TABLE
        .matcher(page)
        .replaceAll(
            old -> Matcher.quoteReplacement(old.group(1) + table(page, old.group(2).split(", "))));
  }

  private static String table(String page, String... areas) {
    return Patches.ALL.stream()
        .filter(patch -> List.of(areas).contains(areaOf(patch)))
        .map(patch -> row(patch, symptomIn(page, patch)))
        .collect(joining("", HEAD, ""));
  }

  /** Empty for a patch that has no row yet. */
  static String symptomIn(String page, Patch patch) {
    Matcher row =
        Pattern.compile("(?m)^\\| `" + patch.id() + "` \\| ([^|]*?)( It depends on `[^|]*)? \\|")
            .matcher(page);
    return row.find() ? row.group(1) : "";
  }

  private static String areaOf(Patch patch) {
    return patch.group() == PatchGroup.FORMATS
        ? PatchGroup.FORMATS.toString()
        : patch.getClass().getPackageName().replaceFirst(".*\\.", "");
  }

  private static String row(Patch patch, String symptom) {
    Declaration declared = patch.declaration();
    String dependencies =
        declared.dependencies.isEmpty()
            ? ""
            : declared.dependencies.stream().collect(joining("`, `", " It depends on `", "`."));
    return "| `%s` | %s | %s | %s | %s | %s |\n"
        .formatted(
            patch.id(),
            symptom + dependencies,
            patch.group(),
            ReleaseLine.join(declared.lines),
            jvmsOf(patch),
            String.join(", ", declared.upstream))
        .replace("|  |", "| |");
  }

  private static String jvmsOf(Patch patch) {
    Set<ProcessType> processes = EnumSet.noneOf(ProcessType.class);
    patch.changes().forEach(change -> processes.addAll(change.processes));
    return ProcessType.describe(processes);
  }
}
