package dev.crossfade.yarn.patch;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** The two ways to give a container of one Hadoop its patches. */
public final class PatchKit {
  static final String FOLDER = "crossfade-patches";

  /** No runtime's name begins so. */
  static final String AGENT = "_agent.jar";

  /** A framework may pass its own environment on to containers on other nodes. */
  private static final Pattern ANY_NODES_OPTION =
      Pattern.compile(" ?-(javaagent:|Dcrossfade\\.)\\S*/" + FOLDER + "/\\S*");

  private final Path wovenJar;
  private final Path agentJar;
  private final String off;
  private final String agentOptions;
  private final String outcomes;

  public PatchKit(Path wovenJar, Path agentJar, String off, String outcomes) {
    this.wovenJar = wovenJar;
    this.agentJar = agentJar;
    this.off = off;
    this.agentOptions =
        String.format(
            "-javaagent:%s%s -Dcrossfade.internal.woven-jar=%s",
            agentJar, off.isEmpty() ? "" : "=off=" + off.replaceAll("[,\\s\\h]+", ","), wovenJar);
    this.outcomes = outcomes;
  }

  /** The same agent, for another Hadoop. */
  PatchKit with(Path otherJar, String otherOutcomes) {
    return new PatchKit(otherJar, agentJar, off, otherOutcomes);
  }

  Path agentJar() {
    return agentJar;
  }

  String off() {
    return off;
  }

  boolean isIntact() {
    return Files.isReadable(wovenJar) && Files.isReadable(agentJar);
  }

  /** The patched classes, for the class path just ahead of the runtime's jars. */
  public Path wovenJar() {
    return wovenJar;
  }

  /** JVM options for a container whose Hadoop is not known to be the runtime's. */
  public String agentOptions() {
    return agentOptions;
  }

  public String outcomes() {
    return outcomes;
  }

  public static boolean isWovenJar(String classPathEntry) {
    return classPathEntry.contains("/" + FOLDER + "/");
  }

  public static String withoutAgent(String javaOptions) {
    return ANY_NODES_OPTION.matcher(javaOptions).replaceAll("");
  }
}
