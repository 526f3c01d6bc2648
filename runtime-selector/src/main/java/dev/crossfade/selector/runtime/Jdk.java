package dev.crossfade.selector.runtime;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Java installation of a runtime. */
public final class Jdk {
  /** What Hadoop 3.4 gives containers on Java 17. */
  public static final String ADD_OPENS =
      "--add-opens=java.base/java.lang=ALL-UNNAMED --add-exports=java.base/sun.net.dns=ALL-UNNAMED"
          + " --add-exports=java.base/sun.net.util=ALL-UNNAMED";

  private static final String LAUNCHER = "bin/java";
  private static final Pattern RELEASE = Pattern.compile("JAVA_VERSION=\"(?:1\\.)?(\\d{1,3})\\D.*");

  private final Path home;
  private final int release;

  private Jdk(Path home, int release) {
    this.home = home;
    this.release = release;
  }

  /** The JDK that {@code bin/java} in this directory really belongs to. */
  public static Jdk at(Path directory) {
    if (!Files.isExecutable(directory.resolve(LAUNCHER))) {
      throw new CrossfadeException(
          Printable.quote(directory.toString())
              + " is not a Java home: it has no executable "
              + LAUNCHER);
    }
    try {
      Path home = directory.toRealPath();
      Path launcher = home.resolve(LAUNCHER).toRealPath();
      // JAVA_HOME=/usr is common. Java 8 links to the launcher of its own jre directory.
      if (!launcher.equals(home.resolve("jre").resolve(LAUNCHER)) && launcher.endsWith(LAUNCHER)) {
        home = launcher.resolve("../..").normalize();
      }
      return new Jdk(home, readRelease(home.resolve("release")));
    } catch (IOException e) {
      throw new CrossfadeException("cannot read the Java home " + directory + ": " + e, e);
    }
  }

  private static int readRelease(Path file) throws IOException {
    if (Files.exists(file)) {
      for (String line : Files.readAllLines(file)) {
        Matcher version = RELEASE.matcher(line);
        if (version.matches()) {
          return Integer.parseInt(version.group(1));
        }
      }
    }
    // Only builds of Java 8 come without this file.
    return 8;
  }

  public Path home() {
    return home;
  }

  /** The feature release: 8, 11, 17. */
  public int release() {
    return release;
  }

  Path launcher() {
    return home.resolve(LAUNCHER);
  }
}
