package dev.crossfade.it.restart;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;

/** A ResourceManager and a NodeManager with two disks, without HDFS, and quick to restart. */
public final class OneNodeCluster implements AutoCloseable {
  private static final String NM = "yarn.nodemanager.";

  public final Sandbox sandbox;
  public final Daemon node;
  public final Yarn yarn;
  final Executor executor;

  /** Starts no daemon yet. */
  public OneNodeCluster(Path directory, Executor executor, Distribution hadoop) throws IOException {
    this.executor = executor;
    sandbox =
        Sandbox.in(directory)
            .set("fs.defaultFS", "file:///")
            .set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "30")
            .set("yarn.client.nodemanager-connect.retry-interval-ms", "100")
            .set("ipc.client.connect.retry.interval", "100");
    sandbox.add(Role.RESOURCE_MANAGER, Hadoops.OLD);
    node =
        sandbox
            .add(Role.NODE_MANAGER, hadoop)
            .set(NM + "local-dirs", "${hadoop.tmp.dir}/disk1,${hadoop.tmp.dir}/disk2")
            .set(NM + "resource.memory-mb", "8192")
            .set(NM + "log.retain-seconds", "0");
    if (executor != Executor.STOCK) {
      Hadoops.PLUGIN
          .installOn(node)
          .javaOptions(Hadoops.AGENT)
          .set("crossfade.state-dir", directory.resolve("state").toString())
          .set("crossfade.class-archives-off", "true");
    }
    if (executor == Executor.LINUX) {
      node.addJar(OwnJars.jarOf(DirectoryPerContainer.class))
          .set(NM + "container-executor.class", "dev.crossfade.yarn.LinuxRuntimeExecutor")
          .set(
              NM + "linux-container-executor.path",
              Hadoops.script("container-executor", directory).toString())
          .set(
              NM + "linux-container-executor.resources-handler.class",
              DirectoryPerContainer.class.getName());
    }
    yarn = new Yarn(sandbox);
  }

  @Override
  public void close() {
    yarn.close();
    sandbox.close();
  }
}
