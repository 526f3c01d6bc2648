package dev.crossfade.yarn;

import dev.crossfade.selector.runtime.HadoopRuntime;
import dev.crossfade.selector.runtime.Runtimes;
import dev.crossfade.yarn.patch.PatchDirectory;
import dev.crossfade.yarn.pin.LocalPinCache;
import dev.crossfade.yarn.pin.StateDirectoryMonitor;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;

/**
 * Makes a node unhealthy while it would fail its containers. YARN kills what runs on an unhealthy
 * node, so a fault that harms only new launches waits until the node has nothing to lose. One wrong
 * permission on HDFS then ends no job.
 */
final class NodeHealthReporter {
  private final LaunchHook hook;
  private final Runtimes runtimes;
  private final Optional<PatchDirectory> patches;
  private final StateDirectoryMonitor monitor;
  private final LocalPinCache known;

  /** These run, though for a moment after the start their state does not say so. */
  private final Set<ContainerId> recovered;

  NodeHealthReporter(
      LaunchHook hook,
      Runtimes runtimes,
      Optional<PatchDirectory> patches,
      StateDirectoryMonitor monitor,
      LocalPinCache known) {
    this.hook = hook;
    this.runtimes = runtimes;
    this.patches = patches;
    this.monitor = monitor;
    this.known = known;
    this.recovered = new HashSet<>(hook.context().getContainers().keySet());
  }

  void report() {
    Optional<String> fault =
        runtimes.oldestFirst().stream()
            .map(HadoopRuntime::fault)
            .filter(Optional::isPresent)
            .map(Optional::get)
            .findFirst();
    hook.reportHealth(fault.isPresent() ? fault : launchFault().filter(any -> isIdle()));
  }

  private Optional<String> launchFault() {
    Optional<String> patchFault =
        patches.flatMap(directory -> directory.refresh(runtimes.oldestFirst()));
    if (patchFault.isPresent()) {
      return patchFault;
    }
    // An application whose pin is known here needs nothing from the cluster.
    return monitor
        .refusal()
        .filter(any -> hook.context().getApplications().keySet().stream().noneMatch(known::knows));
  }

  private boolean isIdle() {
    return hook.context().getContainers().values().stream().noneMatch(this::isRunning);
  }

  private boolean isRunning(Container container) {
    ContainerState state = container.getContainerState();
    return state == ContainerState.RUNNING
        || (state != ContainerState.DONE && recovered.contains(container.getContainerId()));
  }
}
