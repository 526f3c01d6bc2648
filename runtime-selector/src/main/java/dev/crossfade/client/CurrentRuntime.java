package dev.crossfade.client;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.Optional;
import org.apache.hadoop.util.VersionInfo;

/** What a task, an ApplicationMaster or any other container runs on. */
public final class CurrentRuntime {
  private CurrentRuntime() {}

  /**
   * The runtime that the NodeManager gave this container.
   *
   * @return its name; empty in a client, and on a node that has no plugin or only observes, unless
   *     {@code CROSSFADE_RUNTIME} was set there by other means
   */
  public static Optional<String> name() {
    return Optional.ofNullable(System.getenv(Names.RUNTIME_VARIABLE))
        .map(String::trim)
        .filter(name -> !name.isEmpty());
  }

  /**
   * The Hadoop that this JVM has loaded. For a job that brings its own Hadoop, it is that one.
   *
   * @return a version such as {@code 3.3.6}, or a vendor's {@code 2.7.3.2.6.5.0-292}
   */
  public static String hadoopVersion() {
    return VersionInfo.getVersion();
  }

  /**
   * The major version of {@link #hadoopVersion()}.
   *
   * @return 2 or 3
   */
  public static int hadoopLine() {
    return HadoopVersion.of(hadoopVersion()).line();
  }
}
