package dev.crossfade.cluster.home;

import dev.crossfade.selector.CrossfadeException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** The jars of the distribution that this command runs from. */
public final class OwnJars {
  private OwnJars() {}

  /** The jar that a class was loaded from. */
  public static Path jarOf(Class<?> type) {
    return Paths.get(
        URI.create(type.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  public static Path plugin() {
    Path jar = jarOf(OwnJars.class).resolve("../../crossfade-nodemanager.jar").normalize();
    if (!Files.isRegularFile(jar)) {
      throw new CrossfadeException(jar + " is missing from this distribution");
    }
    return jar;
  }

  /** The script that starts it. */
  public static Path command() {
    return jarOf(OwnJars.class).resolve("../../../bin/crossfade").normalize();
  }

  public static Path agentBeside(Path plugin) {
    return plugin.resolveSibling("crossfade-agent.jar");
  }
}
