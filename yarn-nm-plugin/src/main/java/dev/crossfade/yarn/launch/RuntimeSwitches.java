package dev.crossfade.yarn.launch;

import static java.util.Objects.requireNonNull;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A {@link RuntimeSwitch} for each runtime of the node, prepared once. */
public final class RuntimeSwitches {
  private final Map<String, RuntimeSwitch> byName = new HashMap<>();
  private final Map<String, RuntimeSwitch> forHadoop2Jobs = new HashMap<>();

  /**
   * Prepares the switches.
   *
   * @param inheritedNames the variables of the NodeManager's environment that containers inherit
   */
  public RuntimeSwitches(
      Runtimes runtimes, Map<String, String> daemonEnvironment, Set<String> inheritedNames) {
    RuntimePathIndex pathIndex = new RuntimePathIndex(runtimes, daemonEnvironment);
    Map<String, String> inherited = new HashMap<>(daemonEnvironment);
    // Without the NodeManager's PATH, a container would have only the runtime's two directories.
    inherited.keySet().removeIf(name -> !inheritedNames.contains(name) && !name.equals("PATH"));
    inherited.putIfAbsent("PATH", "/usr/local/bin:/usr/bin:/bin");
    for (HadoopRuntime runtime : runtimes.oldestFirst()) {
      PathTranslator translator = new PathTranslator(pathIndex, runtimes, runtime);
      byName.put(runtime.name(), new RuntimeSwitch(runtime, translator, inherited));
    }
  }

  /** Has a Hadoop 3 NodeManager launch Hadoop 2's jobs as its predecessor did. */
  public void standInFor(Hadoop2NodeManager predecessor, Map<String, String> daemonEnvironment) {
    Optional<ExecHelper> helper = ExecHelper.find();
    byName.forEach(
        (name, stock) ->
            forHadoop2Jobs.put(
                name, new RuntimeSwitch(stock, predecessor, daemonEnvironment, helper)));
  }

  public RuntimeSwitch to(HadoopRuntime runtime) {
    return requireNonNull(byName.get(runtime.name()));
  }

  /** The switch for a job that runs on Hadoop 2, or was written for it. */
  public RuntimeSwitch forHadoop2JobTo(HadoopRuntime runtime) {
    return forHadoop2Jobs.getOrDefault(runtime.name(), to(runtime));
  }

  /** Whether a class path entry stands for jars of a Hadoop on this node. */
  public boolean isHadoopJars(String entry) {
    return byName.values().stream().anyMatch(to -> to.isHadoopJars(entry));
  }
}
