package dev.crossfade.checks.jars;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A copy of a jar, or of a directory of jars, with the patches applied. */
public final class PatchedCopy {
  private final Path in;
  private final Path out;

  public PatchedCopy(Path in, Path out) {
    this.in = in;
    this.out = out;
  }

  /**
   * Writes the copy, and returns the patches that each jar gained.
   *
   * @param home the Hadoop that the jars run on, which only jars with its classes need
   */
  public Map<Path, Set<String>> write(@Nullable HadoopHome home, Set<String> off)
      throws IOException {
    if (!Files.isRegularFile(in) && !Files.isDirectory(in)) {
      throw new CrossfadeException(Printable.quote(in.toString()) + " is not a jar or a directory");
    }
    return NewPath.write(in, out, staged -> copyTo(staged, new JarPatcher(home, off)));
  }

  private Map<Path, Set<String>> copyTo(Path staged, JarPatcher patcher) throws IOException {
    List<Path> files;
    // Vendors fill such directories with links, and some of those lead nowhere.
    try (Stream<Path> all = Files.walk(in, FileVisitOption.FOLLOW_LINKS)) {
      files = all.filter(Files::exists).sorted().collect(toList());
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    if (files.stream().noneMatch(this::isJar)) {
      throw new CrossfadeException(Printable.quote(in.toString()) + " holds no jar");
    }
    Map<Path, Set<String>> applied = new LinkedHashMap<>();
    for (Path file : files) {
      Path copy = staged.resolve(in.relativize(file));
      if (isJar(file)) {
        applied.put(file, patcher.copy(file, copy));
      } else if (Files.isDirectory(file)) {
        Files.createDirectory(copy);
      } else {
        Files.copy(file, copy);
      }
    }
    return applied;
  }

  private boolean isJar(Path file) {
    return Files.isRegularFile(file)
        && (file.equals(in) || file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"));
  }
}
