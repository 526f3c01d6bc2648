package dev.crossfade.checks.jars;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.libraries.LendingHome;
import dev.crossfade.selector.libraries.LibraryPlan;
import dev.crossfade.selector.libraries.OldLibraries;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;

/** Copies of Hadoop 2's libraries that outlive its home. */
public final class LibraryCopies {
  private LibraryCopies() {}

  /** Writes a directory for the NodeManagers, and returns the names of its jars. */
  public static List<String> keep(HadoopHome old, Path out) throws IOException {
    OldLibraries libraries = OldLibraries.of(old);
    return NewPath.write(
        old.root(), out, staged -> libraries.keepIn(Files.createDirectory(staged)));
  }

  /** Writes a home for a client host, and returns what has become of each old jar. */
  public static SortedMap<String, String> writeClientHome(
      OldLibraries libraries, HadoopHome hadoop, Path out) throws IOException {
    if (hadoop.version().line() < 3) {
      throw new CrossfadeException(
          "Hadoop " + hadoop.version() + " in " + hadoop.root() + " is not a release of Hadoop 3");
    }
    return NewPath.write(
        hadoop.root(),
        out,
        staged -> {
          try (LibraryPlan plan = LibraryPlan.of(libraries, hadoop.jarsOn(hadoop.classPath()))) {
            LendingHome.write(Files.createDirectory(staged), hadoop, plan, Optional.empty());
            return plan.describe();
          }
        });
  }
}
