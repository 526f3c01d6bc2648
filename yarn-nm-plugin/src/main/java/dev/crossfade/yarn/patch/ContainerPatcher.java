package dev.crossfade.yarn.patch;

import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.yarn.launch.ClassPaths;
import dev.crossfade.yarn.launch.RuntimeSwitch;
import dev.crossfade.yarn.launch.ShellText;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Gives a container its patches. Where it loads jars that this node has woven, the woven classes go
 * on its class path, which is free. Elsewhere only the agent can tell what is needed, at some cost.
 */
public final class ContainerPatcher {

  private final RuntimeSwitch toRuntime;
  private final ContainerPatchFiles files;
  private final Optional<PublicHadoopArchive> publicHadoop;

  /** The files are those of the public Hadoop if there is one, and otherwise the runtime's. */
  public ContainerPatcher(
      RuntimeSwitch toRuntime,
      ContainerPatchFiles files,
      Optional<PublicHadoopArchive> publicHadoop) {
    this.publicHadoop = publicHadoop;
    this.toRuntime = toRuntime;
    this.files = files;
  }

  /**
   * Changes the environment of a switched container, and returns a remark for its log.
   *
   * @param needsAgent whether it brings classes that need patches, which the runtime's do not
   *     include
   */
  public String addTo(Map<String, String> environment, Decision decision, boolean needsAgent) {
    environment.computeIfPresent(
        RuntimeSwitch.JAVA_OPTIONS, (name, options) -> ContainerPatchFiles.withoutAgent(options));
    List<String> entries = new ArrayList<>(Arrays.asList(ClassPaths.entriesIn(environment)));
    entries.removeIf(ContainerPatchFiles::isWovenJar);
    int hadoop = 0;
    while (hadoop < entries.size() && !toRuntime.isRuntimeJars(entries.get(hadoop))) {
      hadoop++;
    }
    boolean loadsRuntime = hadoop < entries.size() && !decision.ownHadoop().isPresent();
    if (loadsRuntime) {
      toRuntime.toolJars().stream()
          .map(jar -> ShellText.escape(jar.toString()))
          .filter(jar -> !entries.contains(jar))
          .forEachOrdered(entries::add);
    }
    int index =
        publicHadoop.map(own -> entries.indexOf(own.firstEntry)).orElse(loadsRuntime ? hadoop : -1);
    boolean byClassPath =
        index >= 0
            && files.wovenJar.isPresent()
            && !needsAgent
            && !environment.containsKey(Names.PATCHES_OFF_VARIABLE);
    if (byClassPath) {
      entries.add(index, ShellText.escape(files.wovenJar.get().toString()));
    }
    environment.replace("CLASSPATH", String.join(":", entries));
    return byClassPath ? files.outcomes : addAgent(environment, decision);
  }

  private String addAgent(Map<String, String> environment, Decision decision) {
    HadoopRuntime runtime = toRuntime.runtime;
    boolean runtimeJdk = runtime.jdk().home().toString().equals(environment.get("JAVA_HOME"));
    if (!runtimeJdk && decision.ownHadoop().orElse(runtime.version()).line() < 3) {
      return "patches off: the job's own JDK may be older than Java 8, which the agent needs";
    }
    String options =
        environment.getOrDefault(
            RuntimeSwitch.JAVA_OPTIONS, toRuntime.inherited(RuntimeSwitch.JAVA_OPTIONS));
    environment.put(
        RuntimeSwitch.JAVA_OPTIONS, (ShellText.escape(files.agentOptions) + " " + options).trim());
    return "patches by the agent, which lists them on standard error";
  }
}
