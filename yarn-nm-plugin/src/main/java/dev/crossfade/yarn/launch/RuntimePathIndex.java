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
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows the directories of every Hadoop on this node, and tells which of them a path leads into.
 */
final class RuntimePathIndex {
  private static final Pattern HOME_VARIABLE =
      Pattern.compile("\\$\\{?(HADOOP_(?:[A-Z]+_)?HOME|HADOOP_PREFIX)}?/+(.*)");

  private final List<IndexedDirectory> deepestFirst = new ArrayList<>();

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
    deepestFirst.sort(Comparator.comparingInt(indexed -> -indexed.directory.getNameCount()));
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
      deepestFirst.add(
          new IndexedDirectory(
              home.home(component),
              home.version(),
              rest -> RuntimePath.belowHome(component, rest, split)));
      if (!split) {
        // It may be a link that leads out of the home.
        deepestFirst.add(
            new IndexedDirectory(
                home.jarDirectory(component),
                home.version(),
                rest -> Optional.of(new RuntimePath(RuntimePath.Part.JARS, component, rest))));
      }
    }
  }

  private void add(Path directory, RuntimePath.Part part) {
    deepestFirst.add(
        new IndexedDirectory(
            realPath(directory).orElse(directory),
            null,
            rest -> Optional.of(new RuntimePath(part, HadoopComponent.COMMON, rest))));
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
      for (IndexedDirectory indexed : deepestFirst) {
        if (whole.startsWith(indexed.directory)) {
          return indexed.locate(whole, target);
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

  private static final class IndexedDirectory {
    final Path directory;
    final @Nullable HadoopVersion version;
    final Function<String, Optional<RuntimePath>> reader;

    IndexedDirectory(
        Path directory,
        @Nullable HadoopVersion version,
        Function<String, Optional<RuntimePath>> reader) {
      this.directory = directory;
      this.version = version;
      this.reader = reader;
    }

    Optional<RuntimePath> locate(Path path, HadoopVersion target) {
      HadoopVersion own = version == null ? target : version;
      return reader
          .apply(directory.relativize(path).toString())
          .map(located -> located.renamed(own, target));
    }
  }
}
