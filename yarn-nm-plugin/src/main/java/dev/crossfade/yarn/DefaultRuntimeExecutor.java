package dev.crossfade.yarn;

import dev.crossfade.yarn.launch.Isolation;
import dev.crossfade.yarn.launch.Script;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;

/**
 * Hadoop's {@code DefaultContainerExecutor}, with each container on its application's runtime. The
 * overloads are those of the supported Hadoop versions; a NodeManager calls one of each.
 */
public class DefaultRuntimeExecutor extends DefaultContainerExecutor {
  private final LaunchHook hook = new LaunchHook(DefaultContainerExecutor.class, Isolation.NONE);

  @Override
  public void init() throws IOException {
    super.init();
    hook.install(getConf());
  }

  @Override
  public void init(Context context) throws IOException {
    super.init(context);
    hook.install(getConf(), context);
  }

  @Override
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command)
      throws IOException {
    Script script = hook.prepare(environment, resources, command);
    super.writeLaunchEnv(script.begin(out), script.environment(), resources, script.command());
  }

  @Override
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logDir,
      String user)
      throws IOException {
    Script script = hook.prepare(resources, command, logDir);
    super.writeLaunchEnv(
        script.begin(out), script.environment(), resources, script.command(), logDir, user);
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
    Script script = hook.prepare(resources, command, logDir);
    super.writeLaunchEnv(
        script.begin(out),
        script.environment(),
        resources,
        script.command(),
        logDir,
        user,
        script.exportFirst(nmVars));
  }
}
