package dev.crossfade.yarn.cds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.libraries.Relocation;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.hadoop.io.MD5Hash;

/** The classes and lambdas that MapReduce's containers load, on any supported Hadoop. */
final class CdsClassList {
  private static final List<String> LINES = readLines();

  /** The first directory of each class's name, such as {@code org}. */
  static final Set<String> PACKAGE_ROOTS =
      classes().stream().map(CdsClassList::rootOf).collect(toCollection(TreeSet::new));

  static final String DIGEST = MD5Hash.digest(String.join("\n", LINES)).toString();

  private static final int FIRST_JAVA_WITH_LAMBDAS = 17;

  private CdsClassList() {}

  /** In the form of {@code -XX:SharedClassListFile}. The JVM skips what a Hadoop lacks. */
  static List<String> forJava(int release, Relocation relocation) {
    return (release >= FIRST_JAVA_WITH_LAMBDAS ? LINES : classes())
        .stream()
            .map(line -> Stream.of(line.split(" ")).map(relocation::apply).collect(joining(" ")))
            .collect(toList());
  }

  static String rootOf(String name) {
    return name.split("/", 2)[0];
  }

  private static List<String> classes() {
    return LINES.stream().filter(line -> !line.startsWith("@")).collect(toList());
  }

  private static List<String> readLines() {
    try (BufferedReader list =
        new BufferedReader(
            new InputStreamReader(CdsClassList.class.getResourceAsStream("classes.txt"), UTF_8))) {
      return list.lines().collect(toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
