package dev.crossfade.it.yarn;

import static dev.crossfade.it.support.StorageBean.awaitCanGoBack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A NodeManager starts on Hadoop 3 without the agent, then with it, and ends on stock 2.7.3. */
@Tag("extended")
class NodeRepairIT {
  @Test
  void itsContainersLiveThroughAllOfIt(@TempDir Path directory) throws Exception {
    try (Sandbox sandbox = Sandbox.in(directory).set("fs.defaultFS", "file:///")) {
      sandbox.add(Role.RESOURCE_MANAGER, Hadoops.OLD);
      Daemon node = sandbox.add(Role.NODE_MANAGER, Hadoops.OLD);
      sandbox.start();
      try (Yarn yarn = new Yarn(sandbox)) {
        ScriptedAppMaster application = yarn.submit(new ContainerSpec());
        Probe before = application.master();
        node.upgradeTo(Hadoops.NEW);
        Probe without = application.worker(node.nodeId());
        assertThatThrownBy(() -> node.downgradeTo(Hadoops.OLD))
            .hasMessageContaining("Unexpected container state key");
        // That attempt has left 2.7's version in the store, and this start replaces it again.
        node.upgradeTo(Hadoops.NEW);

        node.javaOptions(Hadoops.AGENT).restart();
        assertThat(awaitCanGoBack(node)).isEqualTo("2.7");
        node.javaOptions().downgradeTo(Hadoops.OLD);

        for (Probe probe : List.of(before, without)) {
          await()
              .until(
                  () ->
                      node.get("/ws/v1/node/containers/" + probe.container()).contains("RUNNING"));
          assertThat(probe.isAlive()).isTrue();
        }
      }
    }
  }
}
