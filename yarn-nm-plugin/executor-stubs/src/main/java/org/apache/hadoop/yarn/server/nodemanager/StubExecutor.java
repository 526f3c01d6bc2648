package org.apache.hadoop.yarn.server.nodemanager;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.executor.ContainerReacquisitionContext;

/**
 * The methods that Crossfade's executors override, from every supported Hadoop. No one release has
 * them all, and a JVM links only those that its NodeManager calls.
 */
public class StubExecutor {
  StubExecutor() {}

  public Configuration getConf() {
    throw new UnsupportedOperationException();
  }

  /** Hadoop 2.7. */
  public void init() throws IOException {}

  /** Hadoop 2.10 and later. */
  public void init(Context context) throws IOException {}

  /** Hadoop 2.7. */
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command)
      throws IOException {}

  /** HDP 2.6. */
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logDir)
      throws IOException {}

  /** Hadoop 2.10.0 passes the user here, and HDP 2.6 the name of the script. */
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logDir,
      String userOrScriptName)
      throws IOException {}

  /** Hadoop 2.10.1 and later. */
  public void writeLaunchEnv(
      OutputStream out,
      Map<String, String> environment,
      Map<Path, List<String>> resources,
      List<String> command,
      Path logDir,
      String user,
      LinkedHashSet<String> nmVars)
      throws IOException {}

  /** Hadoop 2.10 and later. */
  protected File[] readDirAsUser(String user, Path directory) {
    throw new UnsupportedOperationException();
  }

  public void activateContainer(ContainerId id, Path pidFile) {}

  public void deactivateContainer(ContainerId id) {}

  /** Hadoop 2.7. */
  public int reacquireContainer(String user, ContainerId id)
      throws IOException, InterruptedException {
    throw new UnsupportedOperationException();
  }

  /** HDP 2.6, and Hadoop 2.10 and later. */
  public int reacquireContainer(ContainerReacquisitionContext context)
      throws IOException, InterruptedException {
    throw new UnsupportedOperationException();
  }
}
