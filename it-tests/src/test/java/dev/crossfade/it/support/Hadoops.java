package dev.crossfade.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.DistributionCache;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.stream.Stream;
import org.awaitility.Awaitility;

/** The Hadoops under test, and the distribution that the build made. */
public final class Hadoops {
  /** Only the tests named {@code *IT} have one. */
  public static final Path DISTRIBUTION =
      Path.of(System.getProperty("crossfade.distribution", "not-packaged")).normalize();

  public static final Path PLUGIN_JAR = DISTRIBUTION.resolve("lib/crossfade-nodemanager.jar");
  public static final Path AGENT_JAR = DISTRIBUTION.resolve("lib/crossfade-agent.jar");
  public static final String AGENT = "-javaagent:" + AGENT_JAR;
  public static final Distribution OLD = release("2.7.3");
  public static final Distribution NEW = release("3.3.6");
  public static final PluginInstaller PLUGIN = new PluginInstaller(PLUGIN_JAR, OLD, NEW);

  static {
    Awaitility.setDefaultTimeout(Duration.ofMinutes(2));
    Awaitility.setDefaultPollDelay(Duration.ZERO);
    Awaitility.setDefaultPollInterval(Duration.ofMillis(50));
    Awaitility.pollInSameThread();
  }

  private Hadoops() {}

  public static Distribution release(String version) {
    try {
      return DistributionCache.ofUser().get(version);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A path on HDFS. */
  public static org.apache.hadoop.fs.Path path(String text) {
    return new org.apache.hadoop.fs.Path(text);
  }

  /** A home in a vendor's split layout, whose jars are links to those of a release. */
  public static Path splitCopy(Distribution hadoop, Path root) throws IOException {
    Path share = hadoop.home().resolve("share/hadoop");
    try (Stream<Path> files = Files.walk(share)) {
      for (Path jar : files.filter(Files::isRegularFile).toList()) {
        Path link =
            root.resolve(
                ("hadoop-" + share.relativize(jar)).replaceFirst("^hadoop-common/", "hadoop/"));
        Files.createDirectories(link.getParent());
        Files.createSymbolicLink(link, jar);
      }
    }
    return root.resolve("hadoop");
  }

  /** Copies a script of the test resources to a directory, ready to run. */
  public static Path script(String name, Path directory) throws IOException {
    Path script = Files.createDirectories(directory).resolve(name);
    try (InputStream in = Hadoops.class.getResourceAsStream("/" + name)) {
      Files.copy(in, script, StandardCopyOption.REPLACE_EXISTING);
    }
    assertThat(script.toFile().setExecutable(true)).isTrue();
    return script;
  }
}
