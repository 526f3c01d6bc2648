package dev.crossfade.yarn.launch;

import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Hadoop 3 moved {@code org.apache.hadoop.record} from its core into the Streaming jar, which
 * Apache's layout keeps off the class path. Old jobs that use it, such as Streaming's typed bytes,
 * then die with {@code NoClassDefFoundError}. A vendor's layout has that jar beside MapReduce's.
 */
final class StreamingJar {
  private static final Pattern JAR =
      Pattern.compile("hadoop-streaming-\\d.*(?<!-tests|-sources)\\.jar");

  private StreamingJar() {}

  /** The jar to put last on a class path, so that it supplies only what is missing. */
  static Optional<Path> jarOf(HadoopRuntime runtime) {
    if (runtime.version().line() < 3 || !runtime.customClassPath().isEmpty()) {
      return Optional.empty();
    }
    File tools =
        runtime.home().jarDirectory(HadoopComponent.COMMON).resolveSibling("tools/lib").toFile();
    File[] jars = tools.listFiles((directory, name) -> JAR.matcher(name).matches());
    return jars == null ? Optional.empty() : Stream.of(jars).map(File::toPath).sorted().findFirst();
  }
}
