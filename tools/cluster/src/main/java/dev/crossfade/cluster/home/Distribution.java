package dev.crossfade.cluster.home;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An installed Hadoop that daemons and clients can run on. */
public final class Distribution {
  private static final String JAVA_HOME = "JAVA_HOME";
  private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";

  private final String version;
  private final Path home;
  private final List<String> classPath;
  private final Map<String, String> homeVariables;

  /**
   * Describes a Hadoop home of any layout.
   *
   * @param homeVariables {@code HADOOP_COMMON_HOME} and its kin, as Hadoop's scripts set them
   */
  public Distribution(
      String version, Path home, List<String> classPath, Map<String, String> homeVariables) {
    this.version = version;
    this.home = home;
    this.classPath = Collections.unmodifiableList(new ArrayList<>(classPath));
    this.homeVariables = Collections.unmodifiableMap(new LinkedHashMap<>(homeVariables));
  }

  /** The same Hadoop on another JDK. */
  public Distribution withJavaHome(Path javaHome) {
    return with(JAVA_HOME, javaHome);
  }

  /** The same Hadoop with the {@code libhadoop.so} in this directory. */
  public Distribution withNativeDir(Path nativeDir) {
    return with(LIBRARY_PATH, nativeDir);
  }

  private Distribution with(String variable, Path directory) {
    Map<String, String> variables = new LinkedHashMap<>(homeVariables);
    variables.put(variable, directory.toAbsolutePath().toString());
    return new Distribution(version, home, classPath, variables);
  }

  /** By default, this JVM's. */
  public Path javaHome() {
    return Paths.get(homeVariables.getOrDefault(JAVA_HOME, System.getProperty("java.home")));
  }

  public Optional<Path> nativeDir() {
    return Optional.ofNullable(homeVariables.get(LIBRARY_PATH)).map(Paths::get);
  }

  public String version() {
    return version;
  }

  public Path home() {
    return home;
  }

  public List<String> classPath() {
    return classPath;
  }

  public Map<String, String> homeVariables() {
    return homeVariables;
  }

  @Override
  public String toString() {
    return version;
  }
}
