package dev.crossfade.agent;

import dev.crossfade.selector.Names;
import java.lang.instrument.Instrumentation;
import org.jspecify.annotations.Nullable;

/** The entry point of {@code -javaagent:crossfade-agent.jar[=OPTIONS]}. */
public final class Agent {
  private static volatile @Nullable Transformer transformer;

  private Agent() {}

  /** A second call only adds its options. */
  public static synchronized void premain(
      @Nullable String argument, Instrumentation instrumentation) {
    try {
      String off = System.getenv().getOrDefault(Names.PATCHES_OFF_VARIABLE, "");
      AgentOptions options = AgentOptions.parse(argument == null ? "" : argument);
      if (transformer == null) {
        transformer = new Transformer(ProcessType.ofThisJvm(), instrumentation);
        instrumentation.addTransformer(transformer);
      }
      transformer.add(options);
      transformer.add(AgentOptions.off(Patches.idsIn(off)));
    } catch (PatchException e) {
      // If premain throws, the JVM aborts with a report on standard output.
      stop(String.valueOf(e.getMessage()));
    }
  }

  /** Null in a JVM without the agent. Advice must call it by reflection, or it calls a copy. */
  public static @Nullable Instrumentation instrumentation() {
    Transformer running = transformer;
    return running == null ? null : running.instrumentation;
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
