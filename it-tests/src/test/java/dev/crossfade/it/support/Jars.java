package dev.crossfade.it.support;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.MavenRepository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** The jars of an engine, from Maven. Only the first use of an artifact needs the network. */
public final class Jars {
  private final List<String> coordinates;
  private final List<String> excluded;

  private Jars(List<String> coordinates, List<String> excluded) {
    this.coordinates = coordinates;
    this.excluded = excluded;
  }

  /** Each is {@code group:artifact[:jar:classifier]:version}. The first one's pins apply to all. */
  public static Jars of(String... coordinates) {
    return new Jars(List.of(coordinates), List.of());
  }

  /**
   * Leaves out dependencies, each {@code group} or {@code group:artifact}, or {@code *} for all.
   */
  public Jars without(String... names) {
    return new Jars(coordinates, Stream.concat(excluded.stream(), Stream.of(names)).toList());
  }

  /** The jars of a Hadoop, and its DistCp. */
  public static List<Path> withTools(Distribution hadoop) {
    Path distCp = hadoop.home().resolve("share/hadoop/tools/lib/hadoop-distcp-" + hadoop + ".jar");
    return Stream.concat(Java.jarsOf(hadoop.home()).stream(), Stream.of(distCp)).toList();
  }

  /** In class path order. */
  public List<Path> resolve() {
    return MavenRepository.jars(coordinates, excluded);
  }

  /** Fills a directory with links to the jars, as an engine's {@code lib}, and returns it. */
  public Path linkInto(Path directory) throws IOException {
    Files.createDirectories(directory);
    for (Path jar : resolve()) {
      Files.createSymbolicLink(directory.resolve(jar.getFileName()), jar);
    }
    return directory;
  }
}
