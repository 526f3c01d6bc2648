package dev.crossfade.yarn.launch;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Rewrites paths into any Hadoop on this node as the same paths in one runtime. All else stays. */
final class PathTranslator {
  private static final int MAX_PATH = 4096;

  /**
   * A path in free text: absolute, or below a home variable. It is not the tail of a longer path or
   * of a cluster file system's URI, and does not run on into a variable.
   */
  private static final Pattern PATH =
      Pattern.compile(
          "(?:\\$\\{?HADOOP_[A-Z_]++}?|(?<![\\w.$})/~*+-])(?<!fs:)(?:(?<=file:)//|(?!//)))"
              + "/[\\w./*+@%~-]*+(?:(?<=/)|(?!\\$))");

  private final RuntimePathIndex pathIndex;
  private final HadoopRuntime target;
  private final Set<String> foreignEntries = new HashSet<>();
  private final LoadingCache<String, Optional<String>> paths = cache(this::translatePath);
  private final LoadingCache<String, Optional<List<String>>> entries = cache(this::translateEntry);

  PathTranslator(RuntimePathIndex pathIndex, Runtimes runtimes, HadoopRuntime target) {
    this.pathIndex = pathIndex;
    this.target = target;
    runtimes.oldestFirst().forEach(runtime -> foreignEntries.addAll(runtime.customClassPath()));
    foreignEntries.removeAll(target.customClassPath());
  }

  /** Entries expire, because links on the node change. */
  private static <V> LoadingCache<String, V> cache(Function<String, V> translation) {
    return Caffeine.newBuilder()
        .executor(Runnable::run)
        .maximumWeight(1 << 20)
        .weigher((String path, V translated) -> path.length() + 100)
        .expireAfterWrite(Duration.ofMinutes(1))
        .build(translation::apply);
  }

  /**
   * Translates the paths in a value or a command.
   *
   * @param variables whether the home variables are the runtime's, and not the job's own
   * @param space how to spell a space in a path that this method writes
   */
  String text(String text, boolean variables, String space) {
    if (text.indexOf('/') < 0) {
      return text;
    }
    StringBuilder result = new StringBuilder();
    int copied = 0;
    Matcher found = PATH.matcher(text);
    while (found.find()) {
      String path = found.group();
      Optional<String> translated =
          isCandidate(path, variables) ? requireNonNull(paths.get(path)) : Optional.empty();
      if (translated.isPresent()) {
        result.append(text, copied, found.start()).append(translated.get().replace(" ", space));
        copied = found.end();
      }
    }
    return copied == 0 ? text : result.append(text, copied, text.length()).toString();
  }

  /**
   * Translates a class path entry by entry, in place, so that the job's own keep their precedence.
   */
  String classPath(String classPath, boolean variables) {
    List<String> result = new ArrayList<>();
    Set<String> added = new HashSet<>();
    for (String entry : classPath.split(":", -1)) {
      Optional<List<String>> translated =
          isCandidate(entry, variables) ? requireNonNull(entries.get(entry)) : Optional.empty();
      if (translated.isPresent()) {
        translated.get().stream().filter(added::add).forEach(result::add);
      } else {
        result.add(entry);
      }
    }
    return String.join(":", result);
  }

  /** Whether a class path entry stands for jars of a Hadoop on this node. */
  boolean isHadoopJars(String entry) {
    return isCandidate(entry, true)
        && locate(entry, true).filter(located -> located.part == RuntimePath.Part.JARS).isPresent();
  }

  /**
   * A container's own directories are many, are never a runtime's, and may lie on a failing disk.
   */
  private static boolean isCandidate(String path, boolean variables) {
    return (path.startsWith("/") || (variables && path.startsWith("$")))
        && path.length() < MAX_PATH
        && !path.contains("/application_");
  }

  private Optional<String> translatePath(String path) {
    String scheme = path.startsWith("///") ? "//" : "";
    String end = path.endsWith("/") ? "/" : "";
    return locate(path, false)
        .flatMap(located -> located.in(target))
        .map(found -> scheme + found + end);
  }

  private Optional<List<String>> translateEntry(String entry) {
    Optional<RuntimePath> located = locate(entry, true);
    if (!located.isPresent()) {
      return foreignEntries.contains(entry)
          ? Optional.of(Collections.emptyList())
          : Optional.empty();
    }
    if (located.get().part != RuntimePath.Part.JARS) {
      return located.get().in(target).map(path -> Collections.singletonList(path.toString()));
    }
    if (!target.customClassPath().isEmpty()) {
      return Optional.of(target.customClassPath());
    }
    Set<String> translated = new LinkedHashSet<>();
    // $HADOOP_HOME/lib/* means Hadoop's libraries to a vendor, and the site's own in Apache's
    // layout.
    RuntimePathIndex.locateByVariable(entry, false)
        .flatMap(asApache -> asApache.in(target))
        .filter(path -> path.endsWith("*") || Files.exists(path))
        .ifPresent(path -> translated.add(path.toString()));
    Path jar = located.get().in(target).get();
    // Libraries have other versions in another Hadoop, so the whole directory stands in for one.
    boolean gone = jar.toString().endsWith(".jar") && !Files.exists(jar);
    translated.add((gone ? jar.resolveSibling("*") : jar).toString());
    return Optional.of(new ArrayList<>(translated));
  }

  private Optional<RuntimePath> locate(String path, boolean split) {
    try {
      return path.startsWith("$")
          ? RuntimePathIndex.locateByVariable(path, split)
              .filter(located -> !Paths.get(located.rest).isAbsolute())
          : pathIndex.locate(Paths.get(path), target.version());
    } catch (InvalidPathException notAPath) {
      return Optional.empty();
    }
  }
}
