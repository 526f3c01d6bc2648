package dev.crossfade.yarn;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.record.RuntimeNotice;
import dev.crossfade.selector.record.RuntimeNotice.Framework;
import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.yarn.cds.ClassDataSharing;
import dev.crossfade.yarn.launch.ContainerIsolation;
import dev.crossfade.yarn.launch.EndedLaunch;
import dev.crossfade.yarn.launch.LaunchScript;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.launch.RuntimeSwitch;
import dev.crossfade.yarn.launch.RuntimeSwitches;
import dev.crossfade.yarn.libraries.LendingRuntime;
import dev.crossfade.yarn.libraries.LendingRuntimes;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.patch.ContainerPatchFiles;
import dev.crossfade.yarn.patch.ContainerPatcher;
import dev.crossfade.yarn.patch.HiveDetector;
import dev.crossfade.yarn.patch.PatchDirectory;
import dev.crossfade.yarn.patch.PublicHadoopArchive;
import dev.crossfade.yarn.patch.PublicHadoopPatches;
import dev.crossfade.yarn.pin.PinResolver;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;

/** Puts each container on its application's runtime, or refuses to launch it. */
final class EnforcingLauncher implements Launcher {
  private final PinResolver pins;
  private final Runtimes runtimes;
  private final RuntimeSwitches switches;
  private final LendingRuntimes lendingRuntimes;
  private final Optional<PatchDirectory> patches;
  private final Optional<ClassDataSharing> sharing;
  private final NodeMetrics metrics;
  private final PublicHadoopPatches publicHadoopPatches =
      new PublicHadoopPatches(BackgroundTasks.queue("crossfade-weaver"));

  EnforcingLauncher(
      PinResolver pins,
      Runtimes runtimes,
      RuntimeSwitches switches,
      LendingRuntimes lendingRuntimes,
      Optional<PatchDirectory> patches,
      Optional<ClassDataSharing> sharing,
      NodeMetrics metrics) {
    this.sharing = sharing;
    this.patches = patches;
    this.pins = pins;
    this.runtimes = runtimes;
    this.switches = switches;
    this.lendingRuntimes = lendingRuntimes;
    this.metrics = metrics;
  }

  @Override
  public LaunchScript prepare(PendingLaunch launch) throws IOException {
    try {
      Optional<Decision> pinned = pins.decisionFor(launch);
      if (!pinned.isPresent()) {
        return LaunchScript.killed();
      }
      launch.environment.remove(Names.NOTICE_VARIABLE);
      Optional<String> notice = noticeFor(launch.container, launch.isolation);
      if (notice.isPresent()) {
        launch.environment.put(Names.NOTICE_VARIABLE, URLEncoder.encode(notice.get(), "UTF-8"));
      }
      return launch.isolation == ContainerIsolation.IMAGE
          ? launchInImage(launch, pinned.get())
          : switchTo(launch, pinned.get());
    } catch (CrossfadeException e) {
      metrics.launchesRefused.incr();
      // The NodeManager makes this message the container's diagnostic.
      throw new IOException(
          MESSAGE_PREFIX + launch.application() + " cannot run: " + e.getMessage(), e);
    }
  }

  @Override
  public void explain(EndedLaunch launch) {
    if (!launch.exitedWithZero()) {
      launch.fatalError().ifPresent(launch::addDiagnostics);
      noticeFor(launch.container, launch.isolation).ifPresent(launch::addDiagnostics);
    }
  }

  /** What to tell the application's owner if this container, as its ApplicationMaster, fails. */
  private Optional<String> noticeFor(Container container, ContainerIsolation isolation) {
    if (!PendingLaunch.holdsAmRmToken(container)) {
      return Optional.empty();
    }
    ApplicationId id = container.getContainerId().getApplicationAttemptId().getApplicationId();
    Set<String> links = container.getLaunchContext().getLocalResources().keySet();
    return pins.knownDecisionFor(id)
        .map(decision -> new RuntimeNotice(id.toString(), decision))
        .map(
            notice ->
                isolation == ContainerIsolation.IMAGE
                    ? notice.textForImage()
                    : notice.text(runtimes.oldestFirst(), Framework.shipping(links)));
  }

  private LaunchScript switchTo(PendingLaunch launch, Decision pinned) {
    HadoopRuntime runtime = runtimeOf(pinned);
    Decision here =
        new Decision(
            runtime.name(), runtime.version(), pinned.ownHadoop().orElse(null), pinned.reason());
    boolean hadoop2Job =
        pinned.hasHadoop2Client() || pinned.ownHadoop().orElse(runtime.version()).line() < 3;
    RuntimeSwitch toRuntime = hadoop2Job ? switches.forHadoop2JobTo(runtime) : switches.to(runtime);
    Optional<LendingRuntime> lending =
        pinned.oldLibraries().map(version -> lendingRuntimes.of(runtime, version));
    HadoopRuntime loaded = lending.map(LendingRuntime::asRuntime).orElse(runtime);
    Optional<ContainerPatchFiles> files = patches.map(directory -> directory.filesFor(loaded));
    LendingRuntime.removeFrom(launch.environment);
    pinned.hadoop2Client().ifPresent(name -> launch.environment.put(Names.CLIENT_VARIABLE, name));
    LaunchScript script = toRuntime.apply(launch.environment, launch.command);
    String remark = "patches off: this node has no crossfade-agent.jar";
    if (files.isPresent()) {
      boolean needsAgent = runtime.version().line() >= 3 && HiveDetector.mayBeIn(launch);
      remark =
          patcherFor(launch, pinned, toRuntime, files.get())
              .addTo(script.environment(), pinned, needsAgent);
    }
    if (lending.isPresent()) {
      lending.get().addTo(script.environment());
      // The script starts with these values, to which it may refer.
      lending.get().addTo(launch.environment);
    }
    remark = librariesRemark(pinned) + remark;
    Optional<Path> wovenJar = files.flatMap(present -> present.wovenJar);
    if (wovenJar.isPresent() && sharing.isPresent()) {
      Optional<LaunchScript> onArchive =
          sharing.get().addTo(script, launch, toRuntime, lending, wovenJar.get());
      if (onArchive.isPresent()) {
        script = onArchive.get();
        remark += "; classes from an archive";
      }
    }
    metrics.launched(runtime.name(), pinned.ownHadoop().isPresent());
    return script.withLogLine(launch.logDir, "Crossfade: runtime " + here + "; " + remark);
  }

  private static String librariesRemark(Decision pinned) {
    return pinned
        .oldLibraries()
        .map(version -> "offered the libraries of Hadoop " + version + "; ")
        .orElse(pinned.hasHadoop2Client() ? "not offered the libraries of Hadoop 2; " : "");
  }

  private ContainerPatcher patcherFor(
      PendingLaunch launch,
      Decision pinned,
      RuntimeSwitch toRuntime,
      ContainerPatchFiles runtimeFiles) {
    if (pinned.ownHadoop().isPresent()) {
      for (PublicHadoopArchive candidate : PublicHadoopArchive.candidatesIn(launch)) {
        Optional<ContainerPatchFiles> files =
            publicHadoopPatches.find(candidate, pinned.ownHadoop().get(), runtimeFiles);
        if (files.isPresent()) {
          return new ContainerPatcher(toRuntime, files.get(), Optional.of(candidate));
        }
      }
    }
    return new ContainerPatcher(toRuntime, runtimeFiles, Optional.empty());
  }

  /** The node's paths mean nothing inside an image. */
  private LaunchScript launchInImage(PendingLaunch launch, Decision pinned) {
    launch.environment.put(Names.RUNTIME_VARIABLE, pinned.runtime());
    metrics.launched(pinned.runtime(), true);
    return LaunchScript.unchanged(launch)
        .withLogLine(
            launch.logDir,
            String.format(
                "Crossfade: runtime %s (self-contained: its image provides Hadoop and the JDK),"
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
    Optional<String> fault = runtime.fault();
    if (fault.isPresent()) {
      throw new CrossfadeException(fault.get());
    }
    return runtime;
  }
}
