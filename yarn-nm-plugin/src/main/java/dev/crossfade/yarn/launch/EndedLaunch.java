package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerDiagnosticsUpdateEvent;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.ContainerState;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;

/**
 * A container that has exited or is being killed, and whose end is not yet reported. If it is an
 * ApplicationMaster that has not unregistered, its diagnostics become the application's.
 */
public final class EndedLaunch {
  public final Container container;
  public final ContainerIsolation isolation;
  private final Path pidFile;
  private final Context node;

  public EndedLaunch(
      Container container, ContainerIsolation isolation, Path pidFile, Context node) {
    this.container = container;
    this.isolation = isolation;
    this.pidFile = pidFile;
    this.node = node;
  }

  public boolean exitedWithZero() {
    try {
      String file = ContainerLaunch.getExitCodeFile(pidFile.toUri().getPath());
      return new String(Files.readAllBytes(Paths.get(file)), UTF_8).trim().equals("0");
    } catch (IOException notExitedOrKilledOutright) {
      return false;
    }
  }

  /** The error in its logs that ended it. */
  public Optional<String> fatalError() {
    // Whoever kills a container says why, and does so on a thread that must not wait for its files.
    return container.getContainerState() == ContainerState.KILLING
        ? Optional.empty()
        : new ContainerLogs(container, node, isolation != ContainerIsolation.NONE).fatalError();
  }

  public void addDiagnostics(String text) {
    container.handle(new ContainerDiagnosticsUpdateEvent(container.getContainerId(), text));
  }
}
