package dev.crossfade.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a workload left behind.
 *
 * @param lines its output, sorted
 * @param containers the log directories of its containers
 */
public record Result(List<String> lines, List<Path> containers) {
  /** In the output of {@code -verbose:class}, on any JDK. */
  private static final Pattern HADOOP_JAR =
      Pattern.compile(
          "/hadoop-(?:common|client-api|(?:hdfs|yarn|mapreduce)[a-z-]*)-(\\d[\\d.]*)\\.jar");

  /** Asserts that every container ran under the runtime, and loaded this Hadoop and no other. */
  public Result ranOn(String runtime, String version) {
    assertThat(containers).hasSizeGreaterThan(2);
    return eachRanOn(runtime, version);
  }

  /** The same, for a workload that may be as small as one container. */
  public Result eachRanOn(String runtime, String version) {
    assertThat(containers).isNotEmpty();
    for (Path container : containers) {
      assertThat(read(container, "crossfade.log")).contains("runtime " + runtime);
      assertThat(
              HADOOP_JAR
                  .matcher(read(container, "stdout"))
                  .results()
                  .map(jar -> jar.group(1))
                  .distinct())
          .as(container.toString())
          .containsExactly(version);
    }
    return this;
  }

  /** What each container has logged, in Crossfade's log and on its standard streams. */
  public List<String> logs() {
    return containers.stream()
        .map(logs -> read(logs, "crossfade.log") + read(logs, "stdout") + read(logs, "stderr"))
        .toList();
  }

  /** The log of this name, of each container. */
  public List<String> logs(String name) {
    return containers.stream().map(container -> read(container, name)).toList();
  }

  private static String read(Path container, String name) {
    try {
      return Files.readString(container.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
