package dev.crossfade.cluster.conf;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.ClientTimeouts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** Says which cluster is meant: a configuration directory, and properties that override it. */
public final class ClientSettings {
  private final @Nullable Path confDir;
  private final Map<String, String> overrides;

  public ClientSettings(@Nullable Path confDir, Map<String, String> overrides) {
    this.confDir = confDir;
    this.overrides = overrides;
  }

  public boolean isGiven() {
    return confDir != null || !overrides.isEmpty();
  }

  public Optional<Path> directory() {
    return Optional.ofNullable(confDir);
  }

  public Path requireDirectory() {
    return directory().orElseThrow(ClientSettings::unnamed);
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
        "name the cluster's configuration directory, with --conf or HADOOP_CONF_DIR");
  }
}
