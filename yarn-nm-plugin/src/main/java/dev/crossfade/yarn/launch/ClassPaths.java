package dev.crossfade.yarn.launch;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Reads a container's {@code CLASSPATH} as its JVM would. */
public final class ClassPaths {
  private ClassPaths() {}

  public static String[] entriesIn(Map<String, String> environment) {
    return environment.getOrDefault("CLASSPATH", "").split(":", -1);
  }

  /** The jars that a wildcard stands for, in the directory's order, or else the entry itself. */
  public static List<File> expand(File entry) {
    if (!entry.getName().equals("*")) {
      return Collections.singletonList(entry);
    }
    File[] jars =
        requireNonNull(entry.getParentFile()).listFiles((directory, name) -> name.endsWith(".jar"));
    return jars == null ? Collections.emptyList() : Arrays.asList(jars);
  }
}
