package org.apache.hadoop.yarn.server.nodemanager.executor;

import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.container.Container;

/** Stands in for the class of this name in Hadoop 2.10 and later while the plugin compiles. */
public final class ContainerReacquisitionContext {
  /** The only way to make one. */
  public static final class Builder {
    public Builder setContainer(Container container) {
      return this;
    }

    public Builder setUser(String user) {
      return this;
    }

    public Builder setContainerId(ContainerId id) {
      return this;
    }

    public ContainerReacquisitionContext build() {
      return new ContainerReacquisitionContext();
    }
  }
}
