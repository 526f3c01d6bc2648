package dev.crossfade.it.support;

import static java.util.stream.Collectors.joining;

import dev.crossfade.sandbox.Jvms;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;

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

  public static String join(List<Path> jars) {
    return jars.stream().map(Path::toString).collect(joining(":"));
  }

  /** The words are those after {@code java -cp JARS}, singly or in lists. */
  public static ProcessBuilder command(List<Path> jars, Object... words) {
    return new ProcessBuilder(
        Submitted.options(
            Path.of(System.getProperty("java.home"), "bin/java"),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-cp",
            Jvms.jarOf(Java.class) + ":" + join(jars),
            Submitted.options(words)));
  }

  public static Cli run(List<Path> jars, Object... words) throws Exception {
    return Cli.run(command(jars, words));
  }
}
