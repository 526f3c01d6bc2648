package dev.crossfade.yarn.launch;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.runtime.HadoopRuntime;
import java.io.File;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What Hadoop 2 had in its core, and Hadoop 3 has only among its tools, which Apache's layout keeps
 * off the class path. Old jobs that use it die with {@code NoClassDefFoundError}. The Streaming jar
 * has {@code org.apache.hadoop.record}, which typed bytes need, and {@code Lz4Codec} needs lz4-java
 * (HADOOP-17292). A vendor's layout has its tools beside MapReduce's jars.
 */
final class ToolJars {
  private ToolJars() {}

  /** The jars to put last on a class path, so that they supply only what is missing. */
  static List<Path> of(HadoopRuntime runtime) {
    if (runtime.version().line() < 3 || !runtime.customClassPath().isEmpty()) {
      return Collections.emptyList();
    }
    File tools = runtime.home().toolDirectory().toFile();
    return Stream.of("hadoop-streaming", "lz4-java")
        .flatMap(artifact -> firstJarOf(artifact, tools))
        .collect(toList());
  }

  private static Stream<Path> firstJarOf(String artifact, File tools) {
    String jar = artifact + "-\\d.*(?<!-tests|-sources)\\.jar";
    File[] jars = tools.listFiles((directory, name) -> name.matches(jar));
    return jars == null ? Stream.empty() : Stream.of(jars).map(File::toPath).sorted().limit(1);
  }
}
