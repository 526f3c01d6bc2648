package dev.crossfade.yarn.patch;

import dev.crossfade.yarn.local.DerivedFile;
import dev.crossfade.yarn.local.FileVersions;
import dev.crossfade.yarn.local.LocalDirectories;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** The two ways to give a container of one Hadoop its patches. */
public final class ContainerPatchFiles {
  /** No runtime's name begins so. */
  static final String AGENT = "_agent.jar";

  private static final String WOVEN_JAR_OPTION = "-Dcrossfade.internal.woven-jar=";

  /** A framework may pass its own environment on to containers on other nodes. */
  private static final Pattern ANY_NODES_OPTIONS =
      Pattern.compile(" ?-javaagent:\\S* " + Pattern.quote(WOVEN_JAR_OPTION) + "\\S*");

  /** The patched classes, for the class path just ahead of the runtime's jars. */
  public final Optional<Path> wovenJar;

  final Path agentJar;
  final String off;

  /** JVM options for a container whose Hadoop is not known to be the runtime's. */
  final String agentOptions;

  final String outcomes;
  private final BooleanSupplier isUnchanged;

  /**
   * Takes files that have been checked.
   *
   * @param isUnchanged whether they are still as they were checked
   */
  ContainerPatchFiles(
      Optional<Path> wovenJar,
      Path agentJar,
      String off,
      String outcomes,
      BooleanSupplier isUnchanged) {
    this.wovenJar = wovenJar;
    this.agentJar = agentJar;
    this.off = off;
    this.agentOptions =
        String.format(
            "-javaagent:%s%s %s%s",
            agentJar,
            off.isEmpty() ? "" : "=off=" + off.replaceAll("[,\\s\\h]+", ","),
            WOVEN_JAR_OPTION,
            wovenJar.map(Path::toString).orElse(""));
    this.outcomes = outcomes;
    this.isUnchanged = isUnchanged;
  }

  static ContainerPatchFiles of(DerivedFile woven, DerivedFile agent, String off) {
    return new ContainerPatchFiles(
        Optional.of(woven.path),
        agent.path,
        off,
        woven.note,
        () -> woven.isUnchanged() && agent.isUnchanged());
  }

  /** For a node that has no room for files of its own. */
  static ContainerPatchFiles ofInstalledAgent(Path jar, String off) {
    return new ContainerPatchFiles(
        Optional.empty(), jar, off, "", FileVersions.of(jar)::areCurrent);
  }

  /** The same agent, for another Hadoop. */
  ContainerPatchFiles with(DerivedFile otherJar) {
    return new ContainerPatchFiles(
        Optional.of(otherJar.path), agentJar, off, otherJar.note, otherJar::isUnchanged);
  }

  boolean isUnchanged() {
    return isUnchanged.getAsBoolean();
  }

  static boolean isWovenJar(String classPathEntry) {
    return classPathEntry.contains("/" + LocalDirectories.NAME + "/");
  }

  static String withoutAgent(String javaOptions) {
    return ANY_NODES_OPTIONS.matcher(javaOptions).replaceAll("");
  }
}
