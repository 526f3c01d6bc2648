package dev.crossfade.cluster.home;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An installed Hadoop that daemons and clients can run on. */
public final class Distribution {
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
