package dev.crossfade.yarn;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.yarn.cds.ClassSharing;
import dev.crossfade.yarn.launch.Isolation;
import dev.crossfade.yarn.launch.Launch;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.launch.PatchDelivery;
import dev.crossfade.yarn.launch.PublicHadoop;
import dev.crossfade.yarn.launch.RuntimeSwitch;
import dev.crossfade.yarn.launch.RuntimeSwitches;
import dev.crossfade.yarn.launch.Script;
import dev.crossfade.yarn.launch.ShippedHive;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.patch.ContainerPatchFiles;
import dev.crossfade.yarn.patch.PatchDirectory;
import dev.crossfade.yarn.patch.PublicHadoopPatches;
import dev.crossfade.yarn.pin.Pins;
import java.io.IOException;
import java.util.Optional;

/** Puts each container on its application's runtime, or refuses to launch it. */
final class Enforcer implements Launcher {
  private final Pins pins;
  private final Runtimes runtimes;
  private final RuntimeSwitches switches;
  private final Optional<PatchDirectory> patches;
  private final Optional<ClassSharing> sharing;
  private final NodeMetrics metrics;
  private final PublicHadoopPatches publicKits =
      new PublicHadoopPatches(Background.queue("crossfade-weaver"));

  Enforcer(
      Pins pins,
      Runtimes runtimes,
      RuntimeSwitches switches,
      Optional<PatchDirectory> patches,
      Optional<ClassSharing> sharing,
      NodeMetrics metrics) {
    this.sharing = sharing;
    this.patches = patches;
    this.pins = pins;
    this.runtimes = runtimes;
    this.switches = switches;
    this.metrics = metrics;
  }

  @Override
  public Script prepare(Launch launch) throws IOException {
    try {
      Optional<Decision> pinned = pins.decisionFor(launch);
      if (!pinned.isPresent()) {
        return Script.killed();
      }
      return launch.isolation() == Isolation.IMAGE
          ? leaveToImage(launch, pinned.get())
          : switchTo(launch, pinned.get());
    } catch (CrossfadeException e) {
      metrics.launchRefused();
      // The NodeManager makes this message the container's diagnostic.
      throw new IOException(REFUSAL + launch.application() + " cannot run: " + e.getMessage(), e);
    }
  }

  private Script switchTo(Launch launch, Decision pinned) {
    HadoopRuntime runtime = runtimeOf(pinned);
    Decision here =
        new Decision(
            runtime.name(), runtime.version(), pinned.ownHadoop().orElse(null), pinned.reason());
    RuntimeSwitch toRuntime = switches.to(runtime);
    Optional<ContainerPatchFiles> kit = patches.map(folder -> folder.kitFor(runtime));
    Script script = toRuntime.apply(launch.environment(), launch.command());
    String patching =
        kit.map(
                present ->
                    deliveryFor(launch, pinned, runtime, present)
                        .addTo(
                            script.environment(),
                            pinned,
                            runtime.version().line() >= 3 && ShippedHive.mayBeIn(launch)))
            .orElse("patches off: this node has no crossfade-agent.jar");
    metrics.launched(runtime.name(), pinned.ownHadoop().isPresent());
    Optional<Script> shared =
        kit.flatMap(ContainerPatchFiles::wovenJar)
            .flatMap(
                woven ->
                    sharing.flatMap(on -> on.addTo(script, launch, runtime, toRuntime, woven)));
    String archive = shared.isPresent() ? "; classes from an archive" : "";
    return shared
        .orElse(script)
        .logging(launch.logDir(), "Crossfade: runtime " + here + "; " + patching + archive);
  }

  private PatchDelivery deliveryFor(
      Launch launch, Decision pinned, HadoopRuntime runtime, ContainerPatchFiles ofRuntime) {
    if (pinned.ownHadoop().isPresent()) {
      for (PublicHadoop candidate : PublicHadoop.candidatesIn(launch)) {
        Optional<ContainerPatchFiles> kit =
            publicKits.find(candidate, pinned.ownHadoop().get(), ofRuntime);
        if (kit.isPresent()) {
          return new PatchDelivery(
              switches.to(runtime), runtime, kit.get(), Optional.of(candidate));
        }
      }
    }
    return new PatchDelivery(switches.to(runtime), runtime, ofRuntime, Optional.empty());
  }

  /** The node's paths mean nothing inside an image. */
  private Script leaveToImage(Launch launch, Decision pinned) {
    launch.environment().put(Names.RUNTIME_VARIABLE, pinned.runtime());
    metrics.launched(pinned.runtime(), true);
    return Script.unchanged(launch)
        .logging(
            launch.logDir(),
            String.format(
                "Crossfade: runtime %s (self-contained: its image gives Hadoop and the JDK),"
                    + " because %s",
                pinned.runtime(), pinned.reason()));
  }

  private HadoopRuntime runtimeOf(Decision pinned) {
    String name = pinned.runtime();
    if (!runtimes.names().contains(name)) {
      throw new CrossfadeException(
          String.format(
              "it is pinned to %s, and this node has only %s. Install that runtime here and add it"
                  + " to %s",
              name, String.join(", ", runtimes.names()), Names.RUNTIMES));
    }
    HadoopRuntime runtime = runtimes.get(name);
    if (!runtime.version().sameMinorAs(pinned.version())) {
      throw new CrossfadeException(
          String.format(
              "it is pinned to %1$s as Hadoop %2$s, but on this node %1$s is Hadoop %3$s. Correct"
                  + " %4$s%1$s.home",
              name, pinned.version(), runtime.version(), Names.RUNTIME_PREFIX));
    }
    Optional<String> damage = runtime.damage();
    if (damage.isPresent()) {
      throw new CrossfadeException(damage.get());
    }
    return runtime;
  }
}
