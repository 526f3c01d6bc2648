package org.apache.hadoop.yarn.server.nodemanager;

import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor.Signal;

/** Stands in for Hadoop's class of this name while the plugin compiles. */
public class DefaultContainerExecutor extends StubExecutor {
  protected final FileContext lfs;

  public DefaultContainerExecutor() {
    throw new UnsupportedOperationException();
  }

  protected String[] getRunCommand(
      String script, String group, String user, Path pidFile, Configuration conf, Resource size) {
    throw new UnsupportedOperationException();
  }

  protected void copyFile(Path source, Path target, String owner) throws IOException {}

  /** Hadoop 2.7. */
  public boolean signalContainer(String user, String pid, Signal signal) throws IOException {
    throw new UnsupportedOperationException();
  }

  /** Hadoop 2.7. */
  public boolean isContainerProcessAlive(String user, String pid) throws IOException {
    throw new UnsupportedOperationException();
  }
}
