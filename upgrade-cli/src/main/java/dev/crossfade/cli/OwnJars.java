package dev.crossfade.cli;

import dev.crossfade.sandbox.Jvms;
import dev.crossfade.selector.CrossfadeException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The jars of the distribution that this command runs from. */
public final class OwnJars {
  private OwnJars() {}

  public static Path plugin() {
    Path jar = Jvms.jarOf(OwnJars.class).resolve("../../crossfade-nodemanager.jar").normalize();
    if (!Files.isRegularFile(jar)) {
      throw new CrossfadeException(jar + " is missing from this distribution");
    }
    return jar;
  }

  /** The script that starts it. */
  public static Path command() {
    return Jvms.jarOf(OwnJars.class).resolve("../../../bin/crossfade").normalize();
  }

  public static Path agentBeside(Path plugin) {
    return plugin.resolveSibling("crossfade-agent.jar");
  }
}
