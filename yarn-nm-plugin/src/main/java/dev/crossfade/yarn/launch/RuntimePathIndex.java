package dev.crossfade.yarn.launch;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import dev.crossfade.selector.runtime.Jdk;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Knows the directories of every Hadoop on this node, and tells which of them a path leads into.
 */
final class RuntimePathIndex {
  private static final Pattern HOME_VARIABLE =
      Pattern.compile("\\$\\{?(HADOOP_(?:[A-Z]+_)?HOME|HADOOP_PREFIX)}?/+(.*)");

  /** Reads the rest of a path below a directory, with a jar's name changed to the target's. */
  private interface Reader {
    Optional<RuntimePath> read(String rest, HadoopVersion target);
  }

  /** Where a directory has several roles, the first counts. */
  private final Map<Path, Reader> byDirectory = new HashMap<>();

  /**
   * Maps the runtimes, and the NodeManager's own installation, which need not be one of them but
   * leaks into containers all the same.
   */
  RuntimePathIndex(Runtimes runtimes, Map<String, String> daemonEnvironment) {
    for (HadoopRuntime runtime : runtimes.oldestFirst()) {
      addHome(runtime.home());
      add(runtime.nativeDir(), RuntimePath.Part.NATIVE);
      add(runtime.jdk().home(), RuntimePath.Part.JDK);
      runtime.confDir().ifPresent(directory -> add(directory, RuntimePath.Part.CONF));
    }
    fromEnvironment(daemonEnvironment, "HADOOP_COMMON_HOME", HadoopHome::at)
        .ifPresent(this::addHome);
    fromEnvironment(daemonEnvironment, "JAVA_HOME", Jdk::at)
        .ifPresent(jdk -> add(jdk.home(), RuntimePath.Part.JDK));
    fromEnvironment(daemonEnvironment, "HADOOP_CONF_DIR", directory -> directory)
        .ifPresent(directory -> add(directory, RuntimePath.Part.CONF));
  }

  private static <T> Optional<T> fromEnvironment(
      Map<String, String> environment, String variable, Function<Path, T> reader) {
    try {
      return Optional.ofNullable(environment.get(variable))
          .filter(value -> value.startsWith("/"))
          .map(Paths::get)
          .map(reader);
    } catch (CrossfadeException notAnInstallation) {
      return Optional.empty();
    }
  }

  private void addHome(HadoopHome home) {
    for (HadoopComponent component : HadoopComponent.values()) {
      boolean split = home.jarDirectory(component).equals(home.home(component));
      byDirectory.putIfAbsent(
          home.home(component),
          (rest, target) ->
              RuntimePath.belowHome(component, rest, split)
                  .map(path -> path.renamed(home.version(), target)));
      // It may be a link that leads out of the home.
      byDirectory.putIfAbsent(
          home.jarDirectory(component),
          (rest, target) ->
              Optional.of(
                  new RuntimePath(RuntimePath.Part.JARS, component, rest)
                      .renamed(home.version(), target)));
    }
  }

  private void add(Path directory, RuntimePath.Part part) {
    byDirectory.putIfAbsent(
        realPath(directory).orElse(directory),
        (rest, target) -> Optional.of(new RuntimePath(part, HadoopComponent.COMMON, rest)));
  }

  /** Locates a path that begins with a variable such as {@code $HADOOP_YARN_HOME}. */
  static Optional<RuntimePath> locateByVariable(String path, boolean split) {
    Matcher variable = HOME_VARIABLE.matcher(path);
    if (!variable.matches()) {
      return Optional.empty();
    }
    HadoopComponent component =
        Stream.of(HadoopComponent.values())
            .filter(candidate -> candidate.homeVariable().equals(variable.group(1)))
            .findFirst()
            .orElse(HadoopComponent.COMMON);
    return RuntimePath.belowHome(component, variable.group(2), split);
  }

  /**
   * Locates an absolute path. Links may lead into a runtime, as {@code /usr/bin/hadoop} does, or
   * out of one, as its jars may, so each leading part of the path is resolved in turn.
   *
   * @param target the version that a jar's name should carry
   */
  Optional<RuntimePath> locate(Path path, HadoopVersion target) {
    for (Path head = path; head != null && head.getNameCount() > 0; head = head.getParent()) {
      Optional<Path> real = realPath(head);
      if (!real.isPresent()) {
        continue;
      }
      Path whole = real.get().resolve(head.relativize(path)).normalize();
      for (Path directory = whole; directory != null; directory = directory.getParent()) {
        Reader reader = byDirectory.get(directory);
        if (reader != null) {
          return reader.read(directory.relativize(whole).toString(), target);
        }
      }
    }
    return Optional.empty();
  }

  private static Optional<Path> realPath(Path path) {
    try {
      return Optional.of(path.toRealPath());
    } catch (IOException missing) {
      return Optional.empty();
    }
  }
}
