package dev.crossfade.cluster.home;

import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.aether.artifact.Artifact;

/** Hadoop homes in the Apache layout, put together from Maven artifacts and kept between runs. */
public final class DistributionCache {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,3})\\.(\\d{1,3})\\.\\d[\\w.-]*");
  private static final List<String> ARTIFACTS =
      Arrays.asList(
          "common",
          "hdfs",
          "client",
          "distcp",
          "yarn-server-nodemanager",
          "yarn-server-resourcemanager",
          "mapreduce-client-app",
          "mapreduce-client-hs",
          "mapreduce-client-jobclient",
          "mapreduce-client-shuffle");
  private static final List<String> COMPONENTS =
      Arrays.asList("common", "hdfs", "yarn", "mapreduce");

  private final Path directory;

  public DistributionCache(Path directory) {
    this.directory = directory.toAbsolutePath();
  }

  /** The cache in {@code $XDG_CACHE_HOME/crossfade}, by default under {@code ~/.cache}. */
  public static DistributionCache ofUser() {
    String base = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    Path caches =
        base.isEmpty() ? Paths.get(System.getProperty("user.home"), ".cache") : Paths.get(base);
    return new DistributionCache(caches.resolve("crossfade"));
  }

  public Path directory() {
    return directory;
  }

  public static boolean isVersion(String text) {
    return VERSION.matcher(text).matches();
  }

  public boolean has(String version) {
    return Files.isDirectory(homeOf(version));
  }

  private Path homeOf(String version) {
    return directory.resolve("hadoop-" + version);
  }

  /** Returns that release of Hadoop, and fetches it on first use. */
  public Distribution get(String version) throws IOException {
    Matcher parts = VERSION.matcher(version);
    if (!parts.matches()) {
      throw new CrossfadeException("'" + version + "' is not a Hadoop version such as 3.3.6");
    }
    Path home = homeOf(version);
    if (!has(version)) {
      List<String> artifacts = new ArrayList<>(ARTIFACTS);
      if (Integer.parseInt(parts.group(1)) > 2 || Integer.parseInt(parts.group(2)) >= 9) {
        artifacts.add("yarn-server-timelineservice");
      }
      artifacts.replaceAll(name -> "org.apache.hadoop:hadoop-" + name + ":" + version);
      install(MavenRepository.withDependencies(artifacts), home);
    }
    return describe(version, home);
  }

  private void install(List<Artifact> artifacts, Path home) throws IOException {
    Path draft = Files.createDirectories(directory.resolve("partial-" + UUID.randomUUID()));
    try {
      for (Artifact artifact : artifacts) {
        Path jars = Files.createDirectories(draft.resolve("share/hadoop/" + placeOf(artifact)));
        Path jar = artifact.getFile().toPath();
        Files.copy(jar, jars.resolve(jar.getFileName()), StandardCopyOption.REPLACE_EXISTING);
      }
      Files.move(draft, home, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      Directories.delete(draft);
      // Another process may have installed the same version first.
      if (!Files.isDirectory(home)) {
        throw e;
      }
    }
  }

  private static String placeOf(Artifact artifact) {
    if (artifact.getArtifactId().equals("hadoop-distcp")) {
      return "tools/lib";
    }
    return COMPONENTS.stream()
        .filter(component -> artifact.getArtifactId().startsWith("hadoop-" + component))
        .findFirst()
        .orElse("common/lib");
  }

  private static Distribution describe(String version, Path home) {
    List<String> classPath = new ArrayList<>();
    classPath.add(home + "/share/hadoop/common/lib/*");
    COMPONENTS.forEach(component -> classPath.add(home + "/share/hadoop/" + component + "/*"));
    Map<String, String> variables = new LinkedHashMap<>();
    for (String part : Arrays.asList("", "_COMMON", "_HDFS", "_YARN", "_MAPRED")) {
      variables.put("HADOOP" + part + "_HOME", home.toString());
    }
    return new Distribution(version, home, classPath, variables);
  }
}
