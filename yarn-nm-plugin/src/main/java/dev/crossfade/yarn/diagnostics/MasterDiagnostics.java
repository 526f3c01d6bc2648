package dev.crossfade.yarn.diagnostics;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerDiagnosticsUpdateEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * If an ApplicationMaster dies without unregistering, its container's diagnostics become the
 * application's. Every Hadoop deactivates a container before it reports the end, also one that it
 * has killed or recovered after a restart, so that is the one moment to add to them.
 */
public final class MasterDiagnostics {
  private static final Logger LOG = LoggerFactory.getLogger(MasterDiagnostics.class);

  private final Map<ContainerId, Path> pidFiles = new ConcurrentHashMap<>();
  private final boolean logsBelongToUser;

  /**
   * Serves one executor.
   *
   * @param logsBelongToUser whether containers run as their users, and not as the NodeManager's
   */
  public MasterDiagnostics(boolean logsBelongToUser) {
    this.logsBelongToUser = logsBelongToUser;
  }

  public void activated(ContainerId id, Path pidFile) {
    pidFiles.put(id, pidFile);
  }

  /**
   * Acts on the first of the calls for a launch.
   *
   * @param noticeFor gives a notice only for an ApplicationMaster
   */
  public void deactivated(
      ContainerId id, Context node, Function<Container, Optional<String>> noticeFor) {
    Path pidFile = pidFiles.remove(id);
    Container container = node.getContainers().get(id);
    if (pidFile == null || container == null) {
      return;
    }
    try {
      Optional<String> notice = noticeFor.apply(container);
      if (notice.isPresent() && !exitedWithZero(pidFile)) {
        // Whoever kills a container says why, and does so on a thread that must not wait for files.
        Optional<String> error =
            container.getContainerState() == ContainerState.KILLING
                ? Optional.empty()
                : new MasterLogs(container, node, logsBelongToUser).fatalError();
        String text = error.map(lines -> lines + "\n").orElse("") + notice.get();
        container.handle(new ContainerDiagnosticsUpdateEvent(id, text));
      }
    } catch (RuntimeException e) {
      // Hadoop would never report the container's end.
      LOG.warn("Cannot add to the diagnostics of {}", id, e);
    }
  }

  private static boolean exitedWithZero(Path pidFile) {
    try {
      String file = ContainerLaunch.getExitCodeFile(pidFile.toUri().getPath());
      return new String(Files.readAllBytes(Paths.get(file)), UTF_8).trim().equals("0");
    } catch (IOException killedBeforeItCouldWrite) {
      return false;
    }
  }
}
