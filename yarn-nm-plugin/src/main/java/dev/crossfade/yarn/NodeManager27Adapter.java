package dev.crossfade.yarn;

import java.lang.reflect.Field;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.server.nodemanager.Context;
import org.apache.hadoop.yarn.server.nodemanager.NodeHealthCheckerService;
import org.apache.hadoop.yarn.server.nodemanager.NodeHealthScriptRunner;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.jspecify.annotations.Nullable;

/**
 * A NodeManager of Hadoop 2.7. Only a health script can make it unhealthy, so the first fault
 * installs a runner that reports our fault together with the result of the operator's script.
 */
final class NodeManager27Adapter implements NodeManagerAdapter {
  private final NodeManager nodeManager;
  private final boolean hasDockerRuntime;
  private volatile Optional<String> fault = Optional.empty();
  private boolean runnerInstalled;

  NodeManager27Adapter(NodeManager nodeManager, boolean hasDockerRuntime) {
    this.nodeManager = nodeManager;
    this.hasDockerRuntime = hasDockerRuntime;
  }

  @Override
  public Context context() {
    return nodeManager.getNMContext();
  }

  @Override
  public boolean runsInImage(Map<String, String> environment) {
    return hasDockerRuntime && "docker".equals(environment.get(RUNTIME_TYPE));
  }

  @Override
  public synchronized void reportHealth(Optional<String> current) {
    fault = current;
    if (current.isPresent() && !runnerInstalled) {
      try {
        NodeHealthCheckerService checker = nodeManager.getNodeHealthChecker();
        Field script = NodeHealthCheckerService.class.getDeclaredField("nodeHealthScriptRunner");
        script.setAccessible(true);
        script.set(checker, new CombinedHealthRunner((NodeHealthScriptRunner) script.get(checker)));
        runnerInstalled = true;
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException("Cannot change this node's health", e);
      }
    }
  }

  private final class CombinedHealthRunner extends NodeHealthScriptRunner {
    private final @Nullable NodeHealthScriptRunner script;

    CombinedHealthRunner(@Nullable NodeHealthScriptRunner script) {
      this.script = script;
    }

    @Override
    public boolean isHealthy() {
      return !fault.isPresent() && (script == null || script.isHealthy());
    }

    @Override
    public String getHealthReport() {
      return fault.orElse("") + (script == null ? "" : script.getHealthReport());
    }

    @Override
    public long getLastReportedTime() {
      return script == null ? System.currentTimeMillis() : script.getLastReportedTime();
    }
  }
}
