package dev.crossfade.yarn;

import dev.crossfade.yarn.launch.ContainerIsolation;
import dev.crossfade.yarn.launch.LaunchScript;
import dev.crossfade.yarn.recovery.LaunchRecovery;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor.Signal;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;

/**
 * Hadoop's {@code DefaultContainerExecutor}, with each container on its application's runtime and
 * run exactly once across restarts. The overloads are those of the supported Hadoop versions; a
 * NodeManager calls one of each.
 */
public class DefaultRuntimeExecutor extends DefaultContainerExecutor {
  private final LaunchHook hook =
      new LaunchHook(DefaultContainerExecutor.class, ContainerIsolation.NONE);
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

  private void prepareRecovery(String id) throws IOException {
    Optional<Container> container = recovery.recoverable(id);
    if (container.isPresent()) {
      recovery.prepare(container.get());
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

  @Override
  protected String[] getRunCommand(
      String script, String group, String user, Path pidFile, Configuration conf, Resource size) {
    return LaunchRecovery.claiming(
        super.getRunCommand(script, group, user, pidFile, conf, size), pidFile);
  }

  /** Overwrites, as Hadoop does after 2.7, what a stop in mid-launch has left behind. */
  @Override
  protected void copyFile(Path source, Path target, String owner) throws IOException {
    lfs.util().copy(source, target, false, true);
  }

  @Override
  public boolean signalContainer(String user, String pid, Signal signal) throws IOException {
    return ProcessGroups.signal(pid, signal);
  }

  @Override
  public boolean isContainerProcessAlive(String user, String pid) throws IOException {
    return ProcessGroups.signal(pid, Signal.NULL);
  }
}
