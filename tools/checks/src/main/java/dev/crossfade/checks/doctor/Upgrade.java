package dev.crossfade.checks.doctor;

import dev.crossfade.agent.AgentOptions;
import dev.crossfade.agent.PatchPlan;
import dev.crossfade.agent.PatchResults;
import dev.crossfade.checks.conf.Release;
import dev.crossfade.checks.scan.NamedClass;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopHome;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The two Hadoops of an upgrade. Loading them is the slow part of an examination. */
public final class Upgrade {
  final HadoopHome oldHome;
  final HadoopHome newHome;
  final Release older;
  final Release newer;
  private final Map<List<Path>, PatchResults> patchResults = new ConcurrentHashMap<>();
  private final Map<List<Object>, Map<String, NamedClass>> classes = new HashMap<>();
  private final Map<Path, ExecutorCalls> executorCalls = new HashMap<>();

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

  /** What becomes of these classes between two class paths. */
  synchronized Map<String, NamedClass> classes(
      Set<String> names, List<Path> oldJars, List<Path> newJars) throws IOException {
    List<Object> question = Arrays.asList(names, oldJars, newJars);
    Map<String, NamedClass> answer = classes.get(question);
    if (answer == null) {
      answer = NamedClass.resolve(names, oldJars, newJars);
      classes.put(question, answer);
    }
    return answer;
  }

  synchronized ExecutorCalls executorCallsOf(HadoopHome home) throws IOException {
    ExecutorCalls calls = executorCalls.get(home.root());
    if (calls == null) {
      calls = new ExecutorCalls(home);
      executorCalls.put(home.root(), calls);
    }
    return calls;
  }

  @Override
  public String toString() {
    return older + " to " + newer.version();
  }
}
