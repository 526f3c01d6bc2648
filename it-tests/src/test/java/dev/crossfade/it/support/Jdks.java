package dev.crossfade.it.support;

import java.nio.file.Path;

/**
 * The JDKs that Hadoop runs on in production, which {@code .ci/run} provides. On a machine without
 * them, this JVM's stands in. The tests' own programs are built for Java 17, and cannot run on
 * them.
 */
public final class Jdks {
  public static final Path OWN = Path.of(System.getProperty("java.home"));
  public static final Path JAVA_8 = named("JAVA8_HOME");
  public static final Path JAVA_11 = named("JAVA11_HOME");

  private Jdks() {}

  private static Path named(String variable) {
    String home = System.getenv().getOrDefault(variable, "");
    return home.isEmpty() ? OWN : Path.of(home);
  }
}
