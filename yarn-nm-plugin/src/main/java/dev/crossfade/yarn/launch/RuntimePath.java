package dev.crossfade.yarn.launch;

import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A path relative to a part of a runtime, so that the same path can be found in another runtime.
 */
final class RuntimePath {
  /** The parts of a runtime. */
  enum Part {
    JARS,
    HOME,
    NATIVE,
    CONF,
    JDK
  }

  /** What is Hadoop itself. A home may also hold logs and data, which belong to no runtime. */
  private static final Pattern PROGRAM =
      Pattern.compile("((s?bin|lib|libexec|share|contrib|include|client)(/.*)?)?");

  private static final Pattern CONF = Pattern.compile("(?:etc/hadoop|conf)(?:/(.*))?");
  private static final Pattern NATIVE = Pattern.compile("lib/native(?:/(.*))?");
  private static final Pattern APACHE_JARS = Pattern.compile("(share/hadoop/[a-z]+)(?:/(.*))?");
  private static final Pattern SPLIT_JARS = Pattern.compile("(\\./+)?(lib/)?(\\*|[^/]+\\.jar)");

  final Part part;
  final HadoopComponent component;

  /** The path below the part's directory. It may be empty, or end in a wildcard. */
  final String rest;

  RuntimePath(Part part, HadoopComponent component, String rest) {
    this.part = part;
    this.component = component;
    this.rest = rest;
  }

  /**
   * Reads a path below a component's home.
   *
   * @param split whether the home keeps its jars at the top, as vendors' homes do
   */
  static Optional<RuntimePath> belowHome(HadoopComponent component, String rest, boolean split) {
    Matcher path = APACHE_JARS.matcher(rest);
    if (path.matches()) {
      for (HadoopComponent owner : HadoopComponent.values()) {
        if (owner.apacheJarDirectory().equals(path.group(1))) {
          return of(Part.JARS, owner, path.group(2));
        }
      }
    }
    if (path.usePattern(NATIVE).matches()) {
      return of(Part.NATIVE, component, path.group(1));
    }
    if (path.usePattern(CONF).matches()) {
      return of(Part.CONF, component, path.group(1));
    }
    if (SPLIT_JARS.matcher(rest).matches()) {
      return of(split ? Part.JARS : Part.HOME, component, rest.replaceFirst("^\\./+", ""));
    }
    return PROGRAM.matcher(rest).matches() ? of(Part.HOME, component, rest) : Optional.empty();
  }

  private static Optional<RuntimePath> of(
      Part part, HadoopComponent component, @Nullable String rest) {
    return Optional.of(new RuntimePath(part, component, rest == null ? "" : rest));
  }

  /** The same path, with the version in a jar's name changed. */
  RuntimePath renamed(HadoopVersion from, HadoopVersion to) {
    return new RuntimePath(part, component, rest.replace("-" + from, "-" + to));
  }

  /**
   * The runtime's path for this location. Empty for a file of a configuration or JDK that this
   * runtime lacks.
   */
  Optional<Path> in(HadoopRuntime runtime) {
    switch (part) {
      case JARS:
        return Optional.of(runtime.home().jarDirectory(component).resolve(rest));
      case HOME:
        return Optional.of(runtime.home().home(component).resolve(rest));
      case NATIVE:
        return Optional.of(runtime.nativeDir().resolve(rest));
      case CONF:
        return runtime.confDir().flatMap(directory -> existingBelow(directory, rest));
      case JDK:
        Optional<Path> same = existingBelow(runtime.jdk().home(), rest);
        // Only Java 8 has a jre directory, and /usr/bin/java leads into it.
        return same.isPresent()
            ? same
            : existingBelow(runtime.jdk().home(), rest.replaceFirst("^jre(/|$)", ""));
    }
    throw new AssertionError(part);
  }

  private static Optional<Path> existingBelow(Path directory, String rest) {
    return Optional.of(directory.resolve(rest))
        .filter(path -> Files.exists(path) || rest.equals("*"));
  }
}
