package dev.crossfade.it.programs;

import java.lang.reflect.InvocationTargetException;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.nodemanager.DefaultContainerExecutor;

/** Prints what Hadoop 2.7 throws if it is interrupted while it checks on a recovered container. */
public final class InterruptedCheck {
  private InterruptedCheck() {}

  /** The argument is the container's pid file. */
  public static void main(String[] arguments) throws Exception {
    ContainerId container = ContainerId.fromString("container_1_0001_01_000001");
    DefaultContainerExecutor executor = new DefaultContainerExecutor();
    executor.setConf(new YarnConfiguration());
    executor.activateContainer(container, new org.apache.hadoop.fs.Path(arguments[0]));
    Thread.currentThread().interrupt();
    try {
      executor
          .getClass()
          .getMethod("reacquireContainer", String.class, ContainerId.class)
          .invoke(executor, "alice", container);
    } catch (InvocationTargetException e) {
      System.out.print(e.getCause().getClass().getSimpleName());
    }
  }
}
