package dev.crossfade.sandbox;

import dev.crossfade.cluster.home.MavenRepository;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** The state stores need LevelDB, and Hadoop's copy is built for x86 only. */
public final class LevelDb {
  private LevelDb() {}

  /** What must precede Hadoop's jars on this machine. */
  public static List<Path> jars() {
    return System.getProperty("os.arch").equals("aarch64")
        ? Collections.singletonList(
            MavenRepository.jar("org.openlabtesting.leveldbjni:leveldbjni-all:1.8"))
        : Collections.emptyList();
  }
}
