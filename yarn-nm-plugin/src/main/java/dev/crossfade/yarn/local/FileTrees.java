package dev.crossfade.yarn.local;

import static java.util.stream.Collectors.toCollection;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Directories with links in them, none of which is followed. Hadoop's and Commons IO's methods
 * differ in that between releases.
 */
final class FileTrees {
  private FileTrees() {}

  /** By two renames, so that no process sees a part. Returns what the writer does. */
  static String replace(Path tree, DerivedFile.DirectoryWriter writer) throws IOException {
    Path draft = Paths.get(tree + ".new");
    Path replaced = Paths.get(tree + ".old");
    delete(draft);
    delete(replaced);
    try {
      String note = writer.writeTo(Files.createDirectory(draft));
      if (Files.exists(tree)) {
        Files.move(tree, replaced);
      }
      Files.move(draft, tree);
      return note;
    } finally {
      delete(draft);
      delete(replaced);
    }
  }

  private static void delete(Path tree) throws IOException {
    for (Path file : filesIn(tree)) {
      Files.delete(file);
    }
  }

  /** Each directory comes after its files. */
  static List<Path> filesIn(Path tree) throws IOException {
    if (!Files.exists(tree, LinkOption.NOFOLLOW_LINKS)) {
      return new ArrayList<>();
    }
    try (Stream<Path> files = Files.walk(tree)) {
      return files.sorted(Comparator.reverseOrder()).collect(toCollection(ArrayList::new));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }
}
