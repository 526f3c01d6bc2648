package dev.crossfade.selector.libraries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.Settings;
import java.util.List;
import java.util.regex.Pattern;

/** A file in {@code META-INF/services}. Its names have slashes here. */
public final class ServiceFile {
  private static final String DIRECTORY = "META-INF/services/";

  /** By name, as all nodes must agree whatever their own Java is. */
  private static final Pattern JAVA_SE =
      Pattern.compile(
          "(java|jdk|sun|org/w3c|org/xml|javax/(xml/(?!bind|soap|ws)\\w+|imageio|management|naming"
              + "|print|script|security|sound|sql|tools))/");

  private final String file;
  private final List<String> providers;

  public ServiceFile(String file, byte[] content) {
    this.file = file;
    providers =
        Settings.split(new String(content, UTF_8).replaceAll("#.*", "").replace('.', '/'), "\\R");
  }

  static boolean isOne(String file) {
    return file.startsWith(DIRECTORY) && !file.endsWith("/");
  }

  static List<ServiceFile> in(JarIndex jar) {
    return jar.files().stream()
        .filter(ServiceFile::isOne)
        .map(file -> new ServiceFile(file, jar.read(file)))
        .collect(toList());
  }

  static String nameFor(String service) {
    return DIRECTORY + service.replace('/', '.');
  }

  static byte[] contentFor(List<String> providers) {
    return (String.join("\n", providers).replace('/', '.') + "\n").getBytes(UTF_8);
  }

  public String service() {
    return file.substring(DIRECTORY.length()).replace('.', '/');
  }

  public List<String> providers() {
    return providers;
  }

  /** Whether the JDK looks for the providers, and has one of its own or can do without. */
  public boolean isOfTheJdk() {
    return JAVA_SE.matcher(service()).lookingAt();
  }
}
