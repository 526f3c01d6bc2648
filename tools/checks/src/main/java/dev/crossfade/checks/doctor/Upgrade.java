package dev.crossfade.checks.doctor;

import dev.crossfade.agent.AgentOptions;
import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.PatchResults;
import dev.crossfade.checks.conf.Release;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The two Hadoops of an upgrade. Loading them is the slow part of an examination. */
public final class Upgrade {
  final HadoopHome oldHome;
  final HadoopHome newHome;
  final Release older;
  final Release newer;
  private final Map<List<Path>, PatchResults> patchResults = new ConcurrentHashMap<>();

  /** The homes may come in either order. */
  public Upgrade(HadoopHome one, HadoopHome other) {
    boolean inOrder = one.version().compareTo(other.version()) <= 0;
    oldHome = inOrder ? one : other;
    newHome = inOrder ? other : one;
    List<Release> releases = Release.inAll(Arrays.asList(oldHome, newHome));
    older = releases.get(0);
    newer = releases.get(1);
  }

  boolean isFrom27() {
    return is27(older.version());
  }

  static boolean is27(HadoopVersion version) {
    return version.sameMinorAs(HadoopVersion.of("2.7"));
  }

  /** What becomes of each patch on these jars. */
  PatchResults patchesOn(List<Path> jars) {
    return patchResults.computeIfAbsent(jars, Upgrade::weave);
  }

  private static PatchResults weave(List<Path> jars) {
    try {
      return PatchPlan.of(jars, AgentOptions.NONE).results();
    } catch (IOException e) {
      throw new CrossfadeException("cannot read Hadoop's jars: " + e, e);
    }
  }

  @Override
  public String toString() {
    return older + " to " + newer.version();
  }
}
