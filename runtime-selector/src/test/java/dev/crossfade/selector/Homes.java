package dev.crossfade.selector;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.hadoop.conf.Configuration;

/** Hadoop homes on disk with the real names and version files, but no classes. */
public final class Homes {
  private static final Map<String, String> JARS =
      Map.of(
          "common", "hadoop-common",
          "hdfs", "hadoop-hdfs",
          "yarn", "hadoop-yarn-api",
          "mapreduce", "hadoop-mapreduce-client-core");

  private Homes() {}

  public static Path apache(Path home, String version) {
    JARS.forEach(
        (part, name) ->
            jar(
                home.resolve("share/hadoop/" + part + "/" + name + "-" + version + ".jar"),
                version));
    return home;
  }

  /** A vendor's layout below {@code root}. Returns the {@code hadoop} directory. */
  public static Path split(Path root, String version) {
    JARS.forEach(
        (part, name) ->
            jar(
                root.resolve(
                    (part.equals("common") ? "hadoop" : "hadoop-" + part)
                        + "/"
                        + name
                        + "-"
                        + version
                        + ".jar"),
                version));
    return root.resolve("hadoop");
  }

  public static Path jar(Path file, String version) {
    try {
      Files.createDirectories(file.getParent());
      try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
        zip.putNextEntry(new ZipEntry("common-version-info.properties"));
        zip.write(("#\nversion=" + version + "\n").getBytes(UTF_8));
      }
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path jdk(Path home, String version) throws IOException {
    Path java = Files.createFile(Files.createDirectories(home.resolve("bin")).resolve("java"));
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Files.writeString(home.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    return home;
  }

  /** Settings from keys, without their {@code crossfade.}, and values in turn. */
  public static Configuration conf(Object... keysAndValues) {
    Configuration conf = new Configuration(false);
    for (int i = 0; i < keysAndValues.length; i += 2) {
      conf.set("crossfade." + keysAndValues[i], keysAndValues[i + 1].toString());
    }
    return conf;
  }
}
