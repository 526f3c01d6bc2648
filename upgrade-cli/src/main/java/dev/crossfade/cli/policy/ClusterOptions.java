package dev.crossfade.cli.policy;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.ClientTimeouts;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say which cluster is meant. */
final class ClusterOptions {
  @Option(
      names = "--conf",
      paramLabel = "DIR",
      defaultValue = "${env:HADOOP_CONF_DIR}",
      description = "The folder with the NodeManagers' site files. Default: $$HADOOP_CONF_DIR.")
  private @Nullable Path confDir;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "Overrides a Hadoop property.")
  private Map<String, String> overrides = new LinkedHashMap<>();

  Cluster open() throws IOException {
    Configuration conf = new YarnConfiguration();
    if (confDir == null && overrides.isEmpty()) {
      throw new CrossfadeException(
          "name the cluster's configuration folder, with --conf or HADOOP_CONF_DIR");
    }
    if (confDir != null) {
      if (!Files.isDirectory(confDir)) {
        throw new CrossfadeException("the configuration folder " + confDir + " is not a folder");
      }
      // On the class path, as Hadoop's scripts put it, so each site file is found when it is
      // needed.
      conf.setClassLoader(
          new URLClassLoader(new URL[] {confDir.toUri().toURL()}, conf.getClassLoader()));
      conf.reloadConfiguration();
    }
    try {
      overrides.forEach(conf::set);
      UserGroupInformation.setConfiguration(conf);
      return new Cluster(ClientTimeouts.shorten(conf), confDir);
    } catch (CrossfadeException e) {
      throw e;
    } catch (RuntimeException e) {
      // Hadoop's parser and clients throw these for bad XML and unknown hosts.
      throw new CrossfadeException(
          "cannot use the configuration in " + confDir + ": " + e.getMessage(), e);
    }
  }
}
