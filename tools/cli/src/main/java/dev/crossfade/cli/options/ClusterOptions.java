package dev.crossfade.cli.options;

import dev.crossfade.cluster.conf.ClientSettings;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which cluster is meant. */
public final class ClusterOptions {
  @Option(
      names = "--conf",
      paramLabel = "DIR",
      defaultValue = "${env:HADOOP_CONF_DIR}",
      description =
          "The directory with the cluster's site files. The default is $$HADOOP_CONF_DIR.")
  private @Nullable Path confDir;

  @Option(
      names = "-D",
      paramLabel = "KEY=VALUE",
      description = "Overrides a Hadoop property for this command.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  public ClientSettings settings() {
    return new ClientSettings(confDir, overrides);
  }
}
