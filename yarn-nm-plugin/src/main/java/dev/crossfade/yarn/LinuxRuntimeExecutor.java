package dev.crossfade.yarn;

import dev.crossfade.yarn.launch.ContainerIsolation;
import dev.crossfade.yarn.launch.LaunchScript;
import dev.crossfade.yarn.recovery.LaunchRecovery;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.LinuxContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;
import org.apache.hadoop.yarn.server.nodemanager.executor.ContainerReacquisitionContext;

/**
 * Hadoop's {@code LinuxContainerExecutor}, with each container on its application's runtime and run
 * exactly once across restarts. The overloads are those of the supported Hadoop versions; a
 * NodeManager calls one of each.
 */
public class LinuxRuntimeExecutor extends LinuxContainerExecutor {
  private final LaunchHook hook =
      new LaunchHook(LinuxContainerExecutor.class, ContainerIsolation.PER_USER);
  private final LaunchRecovery recovery = new LaunchRecovery();

  @Override
  public void init() throws IOException {
    super.init();
    hook.install(getConf());
    recovery.install(getConf());
  }

  @Override
  public void init(Context context) throws IOException {
    super.init(context);
    hook.install(getConf(), context);
    recovery.install(getConf());
  }

  @Override
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command)
      throws IOException {
    String container = environment.getOrDefault("CONTAINER_ID", "");
    LaunchScript script = hook.prepare(environment, resources, command);
    prepareRecovery(container);
    super.writeLaunchEnv(script.begin(out), script.environment(), resources, script.command());
  }

  @Override
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logDir)
      throws IOException {
    writeLaunchEnv(out, environment, resources, command, logDir, ContainerLaunch.CONTAINER_SCRIPT);
  }

  @Override
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logDir,
      String userOrScriptName)
      throws IOException {
    LaunchScript script = hook.prepare(resources, command, logDir);
    prepareRecovery(logDir.getName());
    super.writeLaunchEnv(
        script.begin(out),
        script.environment(),
        resources,
        script.command(),
        logDir,
        userOrScriptName);
  }

  @Override
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logDir,
      String user,
      LinkedHashSet<String> nmVars)
      throws IOException {
    LaunchScript script = hook.prepare(resources, command, logDir);
    prepareRecovery(logDir.getName());
    if (script.needsHadoop2Writer()) {
      script.writeAsHadoop2(out, resources, logDir, directory -> readDirAsUser(user, directory));
      return;
    }
    super.writeLaunchEnv(
        script.begin(out),
        script.environment(),
        resources,
        script.command(),
        logDir,
        user,
        script.exportFirst(nmVars));
  }

  @Override
  public void buildMainArgs(
      List<String> command,
      String user,
      String application,
      String localizer,
      InetSocketAddress nodeManager,
      String tokenFile,
      List<String> localDirs) {
    command.addAll(hook.localizerOptions());
    super.buildMainArgs(command, user, application, localizer, nodeManager, tokenFile, localDirs);
  }

  private void prepareRecovery(String id) throws IOException {
    Optional<Container> container = recovery.recoverable(id);
    // A container in an image starts before its pid file is written, so it takes no claim.
    if (!container.isPresent() || hook.runsInImage(container.get())) {
      return;
    }
    if (recovery.takeRevoked(container.get())) {
      releaseResources(container.get());
    }
    recovery.prepare(container.get());
  }

  /**
   * A launch fails if the container's cgroups exist. Reacquiring a container that is not active
   * does nothing but release those, and its devices.
   */
  private void releaseResources(Container container) throws IOException {
    try {
      if (hook.hasApache27Executor()) {
        reacquireContainer(container.getUser(), container.getContainerId());
      } else {
        reacquireContainer(
            new ContainerReacquisitionContext.Builder()
                .setContainer(container)
                .setUser(container.getUser())
                .setContainerId(container.getContainerId())
                .build());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("The NodeManager stopped during the launch");
    }
  }

  @Override
  public void activateContainer(ContainerId id, Path pidFile) {
    Path actual = recovery.activate(id, pidFile);
    hook.activated(id, actual);
    super.activateContainer(id, actual);
  }

  @Override
  public void deactivateContainer(ContainerId id) {
    recovery.deactivate(id);
    super.deactivateContainer(id);
    hook.deactivated(id);
  }
}
