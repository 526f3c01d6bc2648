package dev.crossfade.cluster.conf;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.ClientTimeouts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which cluster is meant. */
public final class ClusterOptions {
  @Option(
      names = "--conf",
      paramLabel = "DIR",
      defaultValue = "${env:HADOOP_CONF_DIR}",
      description = "The folder with the cluster's site files. Default: $$HADOOP_CONF_DIR.")
  private @Nullable Path confDir;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "Overrides a Hadoop property.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  public boolean isGiven() {
    return confDir != null || !overrides.isEmpty();
  }

  public Optional<Path> folder() {
    return Optional.ofNullable(confDir);
  }

  public Path requireFolder() {
    return folder().orElseThrow(ClusterOptions::unnamed);
  }

  public Map<String, String> overrides() {
    return overrides;
  }

  /** The settings for this JVM's own clients. This sets up the login, and makes no call. */
  public Configuration connect() throws IOException {
    if (!isGiven()) {
      throw unnamed();
    }
    try {
      Configuration conf =
          confDir == null
              ? new JobConf(new YarnConfiguration())
              : ConfDirectory.at(confDir).forClients();
      overrides.forEach(conf::set);
      UserGroupInformation.setConfiguration(conf);
      return ClientTimeouts.shorten(conf);
    } catch (CrossfadeException e) {
      throw e;
    } catch (RuntimeException e) {
      throw unusable(e);
    }
  }

  public CrossfadeException unusable(RuntimeException cause) {
    return new CrossfadeException(
        "cannot use the configuration in " + confDir + ": " + cause.getMessage(), cause);
  }

  private static CrossfadeException unnamed() {
    return new CrossfadeException(
        "name the cluster's configuration folder, with --conf or HADOOP_CONF_DIR");
  }
}
