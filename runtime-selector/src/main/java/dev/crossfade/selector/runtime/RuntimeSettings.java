package dev.crossfade.selector.runtime;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the {@code crossfade.runtime.NAME.*} properties of one runtime. */
final class RuntimeSettings {
  static final List<String> SUFFIXES =
      Arrays.asList("home", "java-home", "conf-dir", "classpath", "native-dir", "java-opts");

  /** Hadoop passes these paths through two shells and into colon-separated lists. */
  private static final Pattern UNSAFE = Pattern.compile("[$`\"'\\\\:;&|<>()*?\\p{Cc}]");

  private static final Pattern XML_COMMENT = Pattern.compile("<!--.*?-->", Pattern.DOTALL);

  private final Settings settings;
  private final String name;
  private final Map<String, String> daemonEnvironment;

  RuntimeSettings(Settings settings, String name, Map<String, String> daemonEnvironment) {
    this.settings = settings;
    this.name = name;
    this.daemonEnvironment = daemonEnvironment;
  }

  HadoopRuntime read() {
    HadoopHome home =
        settings
            .parse(key("home"), text -> HadoopHome.at(directory(text)))
            .orElseThrow(
                () -> new CrossfadeException(key("home") + " is not set. Set it to a Hadoop home"));
    Jdk jdk =
        settings
            .parse(key("java-home"), text -> Jdk.at(directory(text)))
            .orElseGet(this::daemonJdk);
    if (jdk.release() < home.minJavaRelease()) {
      throw new CrossfadeException(
          String.format(
              "Hadoop %s needs Java %d or later, and %s is Java %d. Set %s to a newer JDK",
              home.version(), home.minJavaRelease(), jdk.home(), jdk.release(), key("java-home")));
    }
    return new HadoopRuntime(
        name,
        home,
        jdk,
        settings
            .parse(key("conf-dir"), RuntimeSettings::directory)
            .orElseGet(() -> confDirOf(home)),
        settings
            .parse(key("native-dir"), RuntimeSettings::directory)
            .orElse(home.root().resolve("lib/native")),
        settings
            .parse(key("classpath"), RuntimeSettings::classPath)
            .orElse(Collections.emptyList()),
        settings.text(key("java-opts")).orElse("").replaceAll("\\s*\\R\\s*", " "));
  }

  String key(String suffix) {
    return Names.RUNTIME_PREFIX + name + "." + suffix;
  }

  private Jdk daemonJdk() {
    String home = daemonEnvironment.getOrDefault("JAVA_HOME", "");
    try {
      return Jdk.at(Paths.get(home.isEmpty() ? System.getProperty("java.home") : home));
    } catch (CrossfadeException e) {
      throw e.at(
          key("java-home") + " is not set, and the NodeManager's JAVA_HOME cannot be used instead");
    }
  }

  /**
   * An unpacked release has a directory of empty site files, which would cut jobs off from HDFS.
   */
  private @Nullable Path confDirOf(HadoopHome home) {
    try {
      for (String relative : Arrays.asList("etc/hadoop", "conf")) {
        Path directory = home.root().resolve(relative);
        if (isConfigured(directory.resolve("core-site.xml"))) {
          return directory.toRealPath();
        }
      }
      String daemons = daemonEnvironment.getOrDefault("HADOOP_CONF_DIR", "");
      return daemons.isEmpty() ? null : Paths.get(daemons).toRealPath();
    } catch (IOException e) {
      throw new CrossfadeException(
          key("conf-dir")
              + " is not set, and the default configuration directory cannot be read:  "
              + e,
          e);
    }
  }

  private static boolean isConfigured(Path siteFile) throws IOException {
    if (!Files.isRegularFile(siteFile)) {
      return false;
    }
    String xml =
        XML_COMMENT.matcher(new String(Files.readAllBytes(siteFile), UTF_8)).replaceAll("");
    return xml.contains("<property") || xml.contains(":include");
  }

  private static List<String> classPath(String text) {
    List<String> entries = new ArrayList<>();
    for (String entry : Settings.split(text, "[,:\\n]")) {
      entries.add(
          entry.endsWith("/*")
              ? directory(entry.substring(0, entry.length() - 1)) + "/*"
              : existing(entry).toString());
    }
    return entries;
  }

  private static Path directory(String text) {
    Path directory = existing(text);
    if (!Files.isDirectory(directory)) {
      throw new CrossfadeException(Printable.quote(text) + " is not a directory");
    }
    return directory;
  }

  private static Path existing(String text) {
    requireSafe(text);
    if (!text.startsWith("/")) {
      throw new CrossfadeException(Printable.quote(text) + " is not an absolute path");
    }
    try {
      Path real = Paths.get(text).toRealPath();
      requireSafe(real.toString());
      return real;
    } catch (IOException e) {
      throw new CrossfadeException(
          Printable.quote(text) + " does not exist on this host, or cannot be read", e);
    }
  }

  private static void requireSafe(String path) {
    Matcher unsafe = UNSAFE.matcher(path);
    if (unsafe.find()) {
      throw new CrossfadeException(
          String.format(
              "%s contains %s, which is not safe in a container's launch script. Use a path without"
                  + " that character",
              Printable.quote(path), Printable.quote(unsafe.group())));
    }
  }
}
