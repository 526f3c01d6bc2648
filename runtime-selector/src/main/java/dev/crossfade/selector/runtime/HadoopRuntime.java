package dev.crossfade.selector.runtime;

import dev.crossfade.selector.Names;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Everything that switches together: a Hadoop, its configuration, native libraries and JDK. */
public final class HadoopRuntime {
  private final String name;
  private final HadoopHome home;
  private final Jdk jdk;
  private final @Nullable Path confDir;
  private final Path nativeDir;
  private final List<String> customClassPath;
  private final String javaOptions;

  HadoopRuntime(
      String name,
      HadoopHome home,
      Jdk jdk,
      @Nullable Path confDir,
      Path nativeDir,
      List<String> customClassPath,
      String javaOptions) {
    this.name = name;
    this.home = home;
    this.jdk = jdk;
    this.confDir = confDir;
    this.nativeDir = nativeDir;
    this.customClassPath = Collections.unmodifiableList(customClassPath);
    this.javaOptions = javaOptions;
  }

  /** The same Hadoop under another name, loaded from other copies of its jars. */
  public HadoopRuntime withClassPath(String otherName, List<String> classPath) {
    return new HadoopRuntime(otherName, home, jdk, confDir, nativeDir, classPath, javaOptions);
  }

  public String name() {
    return name;
  }

  public HadoopHome home() {
    return home;
  }

  public HadoopVersion version() {
    return home.version();
  }

  public Jdk jdk() {
    return jdk;
  }

  /** Empty only where neither the runtime nor the NodeManager has a configuration directory. */
  public Optional<Path> confDir() {
    return Optional.ofNullable(confDir);
  }

  public Path nativeDir() {
    return nativeDir;
  }

  /** The operator's own list of Hadoop's jars. Empty where the home's layout gives them. */
  public List<String> customClassPath() {
    return customClassPath;
  }

  /** The jars that its containers load Hadoop from. */
  public List<Path> jars() throws IOException {
    return home.jarsOn(classPath());
  }

  /** The files that change whenever those jars do. */
  public List<Path> jarsAndTheirDirectories() throws IOException {
    return home.jarsAndDirectoriesOn(classPath());
  }

  /** The entries of those jars. */
  public List<String> classPath() {
    return customClassPath.isEmpty() ? home.classPath() : customClassPath;
  }

  public String javaOptions() {
    return javaOptions;
  }

  /** What has gone missing since the runtime was found. Costs a few {@code stat} calls. */
  public Optional<String> fault() {
    List<Path> needed = new ArrayList<>();
    home.missingJar().ifPresent(needed::add);
    needed.add(jdk.launcher());
    confDir().ifPresent(needed::add);
    return needed.stream()
        .filter(path -> !Files.isReadable(path))
        .findFirst()
        .map(
            path ->
                String.format(
                    "runtime %s is broken on this node: %s is missing or unreadable. Restore it, or"
                        + " correct %s%s.* and restart the NodeManager",
                    name, path, Names.RUNTIME_PREFIX, name));
  }

  @Override
  public String toString() {
    return name + " (Hadoop " + version() + ")";
  }
}
