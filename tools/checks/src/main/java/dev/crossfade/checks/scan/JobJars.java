package dev.crossfade.checks.scan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The jars that the arguments name. A directory counts as {@code DIR/*} does on a class path. */
final class JobJars {
  final List<Path> files = new ArrayList<>();

  /** What else in the directories may hold classes, each with the reason why it is left out. */
  final List<String> leftOut = new ArrayList<>();

  JobJars(List<Path> arguments) throws IOException {
    for (Path argument : arguments) {
      if (Files.isDirectory(argument)) {
        addDirectory(argument, arguments);
      } else {
        addFile(argument);
      }
    }
  }

  private void addDirectory(Path directory, List<Path> arguments) throws IOException {
    int before = files.size();
    for (Path child : childrenOf(directory)) {
      if (Files.isDirectory(child)) {
        if (!arguments.contains(child)) {
          leftOut.add(child + ": a subdirectory. If it has jars of the job, add it to the command");
        }
      } else if (isJar(child)) {
        addFile(child);
      } else if (child.toString().endsWith(".class")) {
        leftOut.add(child + ": a class that is in no jar");
      }
    }
    if (files.size() == before) {
      throw new CrossfadeException(
          Printable.quote(directory.toString())
              + " has no jar. Subdirectories and loose classes are not read");
    }
  }

  static List<Path> childrenOf(Path directory) throws IOException {
    try (Stream<Path> listing = Files.list(directory)) {
      return listing.sorted().collect(toList());
    }
  }

  /** A Mac leaves a {@code ._NAME.jar} beside each file that it copies. */
  static boolean isJar(Path file) {
    return ("" + file.getFileName()).matches("(?s)(?!\\._).*\\.(jar|JAR)");
  }

  private void addFile(Path file) {
    if (!Files.isRegularFile(file)) {
      throw new CrossfadeException(
          Printable.quote(file.toString()) + " is not a file or a directory");
    }
    files.add(file);
  }
}
