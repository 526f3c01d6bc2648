package dev.crossfade.cluster.conf;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** A configuration directory whose XML files are well-formed and within the limit. */
public final class ConfDirectory {
  /** Hadoop finds these by itself, each after its defaults. */
  static final List<String> SITE_FILES =
      Arrays.asList("core-site.xml", "hdfs-site.xml", "yarn-site.xml", "mapred-site.xml");

  /** Only the daemon that needs one loads it. */
  static final List<String> OTHER_FILES =
      Arrays.asList(
          "capacity-scheduler.xml",
          "hadoop-policy.xml",
          "hdfs-rbf-site.xml",
          "ssl-client.xml",
          "ssl-server.xml");

  private final Path path;

  private ConfDirectory(Path path) {
    this.path = path;
  }

  /** The directory, or the one that a Hadoop home or a vendor keeps below it. */
  public static ConfDirectory at(Path given) throws IOException {
    if (!Files.isDirectory(given)) {
      throw new CrossfadeException("the configuration directory " + given + " is not a directory");
    }
    Path directory =
        Stream.of("", "conf", "etc/hadoop")
            .map(given::resolve)
            .filter(
                candidate -> SITE_FILES.stream().map(candidate::resolve).anyMatch(Files::exists))
            .findFirst()
            .orElseThrow(
                () ->
                    new CrossfadeException(
                        given
                            + " is not a configuration directory: it has none of "
                            + String.join(", ", SITE_FILES)));
    ConfDirectory site = new ConfDirectory(directory.toAbsolutePath());
    site.check(SITE_FILES);
    return site;
  }

  /**
   * Checks those of the files that this user may read, and returns them. Clients may not read all.
   */
  public List<String> otherFiles() throws IOException {
    List<String> readable =
        OTHER_FILES.stream().filter(name -> Files.isReadable(path.resolve(name))).collect(toList());
    check(readable);
    return readable;
  }

  private void check(List<String> names) throws IOException {
    for (String name : names) {
      if (Files.exists(path.resolve(name))) {
        new XmlCheck(path).check(path.resolve(name));
      }
    }
  }

  public Path path() {
    return path;
  }

  /** Puts the directory on a class path, as Hadoop's scripts do. */
  public ClassLoader onClassPath(ClassLoader parent) throws IOException {
    return new URLClassLoader(new URL[] {path.toUri().toURL()}, parent) {
      /** Some of a vendor's jars hold site files of their own. */
      @Override
      public @Nullable URL getResource(String name) {
        URL own = findResource(name);
        return own != null || name.endsWith("-site.xml") ? own : super.getResource(name);
      }
    };
  }

  /** The settings as this command's own Hadoop client reads them. */
  public Configuration forClients() throws IOException {
    HdfsConfiguration.init();
    Configuration conf = new JobConf(new YarnConfiguration());
    conf.setClassLoader(onClassPath(conf.getClassLoader()));
    conf.reloadConfiguration();
    return conf;
  }

  /** The homes of the oldest and the newest runtime that the directory lists. */
  public List<HadoopHome> outerHomes() throws IOException {
    List<HadoopRuntime> runtimes =
        Runtimes.from(new Settings(forClients()), Collections.emptyMap()).oldestFirst();
    return Arrays.asList(runtimes.get(0).home(), runtimes.get(runtimes.size() - 1).home());
  }

  /** What some of the files say by themselves, with no defaults. */
  public Configuration only(String... files) throws IOException {
    Configuration conf = new Configuration(false);
    conf.setClassLoader(onClassPath(conf.getClassLoader()));
    Stream.of(files).forEach(conf::addResource);
    return conf;
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
