package dev.crossfade.patch.linkage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Host;
import dev.crossfade.agent.Patch;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The patches for code that was built for Hadoop 2. No daemon needs one. */
public final class LinkagePatches {
  /** A class of Hadoop 3 alone. Unlike a name in each class file, it costs no reading to find. */
  static final String HADOOP_3 = "io.erasurecode.ECSchema";

  public static final List<Patch> ALL =
      Collections.unmodifiableList(
          Arrays.asList(
              new BundledHdfsPatch(),
              new DistCpOptionsPatch(),
              new FileMethodsPatch(),
              new JobMethodsPatch(),
              new LogFieldsPatch()));

  private LinkagePatches() {}

  static Change restoring(String type, Class<?> members) {
    return Change.restoring(type, members).in(Host.CONTAINER).when(HADOOP_3);
  }
}
