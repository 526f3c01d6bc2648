package dev.crossfade.it.support;

import static java.util.stream.Collectors.joining;

import dev.crossfade.agent.WovenJar;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipOutputStream;

/** Runs a program of the tests in a JVM of its own, with no cluster. */
public final class Java {
  private Java() {}

  public static List<Path> jarsOf(Path home) {
    try {
      HadoopHome hadoop = HadoopHome.at(home);
      return hadoop.jarsOn(hadoop.classPath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Writes a woven jar without the given patches, and returns a container's class path. */
  public static List<Path> woven(List<Path> hadoop, String off, Path jar) throws IOException {
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      WovenJar.write(hadoop, off, out);
    }
    return Stream.concat(Stream.of(jar), hadoop.stream()).toList();
  }

  public static String join(List<Path> jars) {
    return jars.stream().map(Path::toString).collect(joining(":"));
  }

  /** The words are those after {@code java -cp JARS}, singly or in lists. */
  public static ProcessBuilder command(List<Path> jars, Object... words) {
    return new ProcessBuilder(
        SubmittedJob.options(
            Path.of(System.getProperty("java.home"), "bin/java"),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            OwnJars.jarOf(Java.class) + ":" + join(jars),
            SubmittedJob.options(words)));
  }

  public static Cli run(List<Path> jars, Object... words) throws Exception {
    return Cli.run(command(jars, words));
  }
}
