package dev.crossfade.yarn;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.yarn.launch.Launcher;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeStatusUpdater;
import org.jspecify.annotations.Nullable;

/** Hides the differences between the NodeManagers of the supported Hadoop versions. */
interface NodeManagerAdapter {
  String RUNTIME_TYPE = "YARN_CONTAINER_RUNTIME_TYPE";

  Context context();

  /** Whether the Linux executor would start this container in a Docker or runC image. */
  boolean runsInImage(Map<String, String> environment);

  /** Makes the node unhealthy for as long as there is a fault to report. */
  void reportHealth(Optional<String> fault);

  /** Hadoop 2.10 and later. */
  final class Since210 implements NodeManagerAdapter {
    private final Context context;
    private final String defaultType;

    Since210(Context context, Configuration conf) {
      this.context = context;
      this.defaultType = conf.getTrimmed("yarn.nodemanager.runtime.linux.type", "");
    }

    @Override
    public Context context() {
      return context;
    }

    @Override
    public boolean runsInImage(Map<String, String> environment) {
      String type = environment.getOrDefault(RUNTIME_TYPE, defaultType);
      return type.equals("docker") || type.equals("runc");
    }

    /** The NodeManager keeps one such exception, so never replace or clear one that is not ours. */
    @Override
    public void reportHealth(Optional<String> fault) {
      if (fault.isPresent() && context.getNodeHealthStatus().getIsNodeHealthy()) {
        reportException(new CrossfadeException(fault.get()));
      } else if (!fault.isPresent()
          && String.valueOf(context.getNodeHealthStatus().getHealthReport())
              .contains(Launcher.MESSAGE_PREFIX)) {
        reportException(null);
      }
    }

    private void reportException(@Nullable Exception fault) {
      try {
        NodeStatusUpdater.class
            .getMethod("reportException", Exception.class)
            .invoke(context.getNodeStatusUpdater(), fault);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Cannot change this node's health", e);
      }
    }
  }
}
