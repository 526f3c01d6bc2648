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
  private final RuntimeChange change;
  private final HadoopVersion to;

  /** By jar and reason, the number of classes. */
  private final Map<String, Map<String, Integer>> classes = new TreeMap<>();

  final List<String> gaps = new ArrayList<>();

  /** Malformed classes are left out, as are the packages that the user left out. */
  Coverage(RuntimeChange change, HadoopVersion to, Scanner scanner) throws IOException {
    this.change = change;
    this.to = to;
    addClasses(scanner);
    addManifestClassPaths();
    gaps.addAll(change.job.leftOut);
  }

  private void addClasses(Scanner scanner) {
    for (String name : change.job.names()) {
      ClassPath.Entry entry = change.job.entryOf(name);
      if (scanner.isWanted(name)
          && !scanner.checked.contains(name)
          && !change.job.isUnreadable(entry)) {
        count(entry, reasonFor(name, scanner));
      }
    }
    change.job.duplicates.forEach(entry -> count(entry, "hidden by an earlier copy in the job"));
    change.job.versioned.forEach(entry -> count(entry, "for later Java releases"));
    classes.forEach(
        (jar, counts) ->
            counts.forEach(
                (reason, count) ->
                    gaps.add(
                        String.format(
                            Locale.ROOT,
                            "%s: %,d %s %s",
                            jar,
                            count,
                            count == 1 ? "class" : "classes",
                            reason))));
  }

  private String reasonFor(String name, Scanner scanner) {
    if (JdkClasses.outlineOf(name) != null) {
      return "hidden by the JDK";
    }
    if (!change.comesFromJob(name)) {
      return "hidden by the jars of Hadoop " + to;
    }
    return scanner.reached.contains(name)
        ? "under the wrong path, which no JVM loads"
        : "of a library that a Hadoop home has too, not used by the checked classes";
  }

  private void count(ClassPath.Entry entry, String reason) {
    classes.computeIfAbsent(entry.jar.name, jar -> new TreeMap<>()).merge(reason, 1, Integer::sum);
  }

  /** A JVM also loads the files that a manifest names, where they exist. */
  private void addManifestClassPaths() throws IOException {
    Set<Path> known = new HashSet<>();
    for (Path file : change.job.files()) {
      known.add(file.toRealPath());
    }
    for (Jar jar : change.job.outerJars) {
      for (Path file : jar.manifestClassPath()) {
        if (Files.isRegularFile(file) && known.add(file.toRealPath())) {
          gaps.add(file + ": on the Class-Path of " + jar.name + ". Add it to the command");
        }
      }
    }
  }
}
