package dev.crossfade.checks.scan;

import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Says which parts of a job a scan did not check, and why. */
final class Coverage {
  private final Move move;
  private final HadoopVersion to;

  /** By jar and reason, the number of classes. */
  private final Map<String, Map<String, Integer>> classes = new TreeMap<>();

  private final List<String> lines = new ArrayList<>();

  private Coverage(Move move, HadoopVersion to) {
    this.move = move;
    this.to = to;
  }

  /** Malformed classes are left out, as are the packages that the user left out. */
  static List<String> gapsOf(Move move, HadoopVersion to, Scanner scanner) throws IOException {
    Coverage coverage = new Coverage(move, to);
    coverage.addClasses(scanner);
    coverage.addManifestClassPaths();
    coverage.lines.addAll(move.job.leftOut());
    return coverage.lines;
  }

  private void addClasses(Scanner scanner) {
    for (String name : move.job.names()) {
      ClassPath.Entry entry = move.job.entryOf(name);
      if (scanner.isWanted(name)
          && !scanner.checked().contains(name)
          && !move.job.isUnreadable(entry)) {
        count(entry, reasonFor(name, scanner));
      }
    }
    move.job.duplicates().forEach(entry -> count(entry, "hidden by an earlier copy in the job"));
    move.job.versioned().forEach(entry -> count(entry, "for later Java releases"));
    classes.forEach(
        (jar, counts) ->
            counts.forEach(
                (reason, count) ->
                    lines.add(
                        String.format(
                            Locale.ROOT,
                            "%s: %,d %s %s",
                            jar,
                            count,
                            count == 1 ? "class" : "classes",
                            reason))));
  }

  private String reasonFor(String name, Scanner scanner) {
    if (JdkClasses.shapeOf(name) != null) {
      return "hidden by the JDK";
    }
    if (!move.comesFromJob(name)) {
      return "hidden by the jars of Hadoop " + to;
    }
    return scanner.reached().contains(name)
        ? "under the wrong path, which no JVM loads"
        : "of a library that a Hadoop home has too, not used by the checked classes";
  }

  private void count(ClassPath.Entry entry, String reason) {
    classes.computeIfAbsent(entry.jar.name, jar -> new TreeMap<>()).merge(reason, 1, Integer::sum);
  }

  /** A JVM also loads the files that a manifest names, where they exist. */
  private void addManifestClassPaths() throws IOException {
    Set<Path> known = new HashSet<>();
    for (Path file : move.job.files()) {
      known.add(file.toRealPath());
    }
    for (Jar jar : move.job.outerJars()) {
      for (Path file : jar.manifestClassPath()) {
        if (Files.isRegularFile(file) && known.add(file.toRealPath())) {
          lines.add(file + ": on the Class-Path of " + jar.name + ". Name it too");
        }
      }
    }
  }
}
