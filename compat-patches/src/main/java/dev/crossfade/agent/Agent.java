package dev.crossfade.agent;

import dev.crossfade.selector.Names;
import java.lang.instrument.Instrumentation;
import java.util.Collections;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent:crossfade-agent.jar[=off=ID,ID]}. */
public final class Agent {
  private static final String OFF = "off=";

  private static @Nullable Transformer transformer;

  private Agent() {}

  /** A second call only turns more patches off. */
  public static synchronized void premain(
      @Nullable String argument, Instrumentation instrumentation) {
    try {
      Set<String> off = turnedOffBy(argument == null ? "" : argument.trim());
      if (transformer == null) {
        transformer = new Transformer(Host.ofThisJvm(), instrumentation);
        instrumentation.addTransformer(transformer);
      }
      transformer.turnOff(off);
      transformer.turnOff(
          Patches.idsIn(System.getenv().getOrDefault(Names.PATCHES_OFF_VARIABLE, "")));
    } catch (PatchException e) {
      // If premain throws, the JVM aborts with a report on standard output.
      stop(String.valueOf(e.getMessage()));
    }
  }

  private static Set<String> turnedOffBy(String argument) {
    if (argument.isEmpty()) {
      return Collections.emptySet();
    }
    if (!argument.startsWith(OFF)) {
      throw new PatchException("the agent takes off=ID,ID or nothing, not '" + argument + "'");
    }
    return Patches.idsIn(argument.substring(OFF.length()));
  }

  /** Not through Hadoop's logging, which the first class that we see has yet to set up. */
  static void log(String line) {
    System.err.println("Crossfade: " + line);
  }

  static void stop(String reason) {
    log(reason);
    Runtime.getRuntime().halt(1);
  }
}
