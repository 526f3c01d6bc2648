package dev.crossfade.it.support;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.Wait;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.Resource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/** For tests that share a cluster of one 2.7.3 and one 3.3.6 NodeManager, both with the plugin. */
@TestInstance(Lifecycle.PER_CLASS)
public abstract class MixedNodes {
  protected Sandbox sandbox;
  protected Daemon oldNode;
  protected Daemon newNode;
  protected Daemon nameNode;
  protected Yarn yarn;
  protected FileSystem hdfs;

  /** Changes settings before the cluster starts. */
  protected abstract void configure() throws IOException;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandboxes.withQuickCloses(directory);
    Sandboxes.stopNodeManagersQuickly(sandbox);
    sandbox.set("yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", "100");
    sandbox.addMasters(Hadoops.OLD);
    nameNode = sandbox.first(Role.NAME_NODE);
    oldNode = Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.OLD));
    newNode = Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.NEW));
    configure();
    sandbox.start();
    yarn = new Yarn(sandbox);
    hdfs = FileSystem.get(yarn.conf());
  }

  @AfterEach
  void killApplicationsAndWithdrawPolicy() throws Exception {
    yarn.killAll();
    PublishedPolicy published = publishedPolicy();
    if (published.policy().isPresent()) {
      policies().withdraw(published);
    }
  }

  protected PublishedPolicy publishedPolicy() throws IOException {
    return policies().refresh(PublishedPolicy.NONE);
  }

  private PolicyStore policies() {
    Set<String> runtimes = Set.of(newNode.setting("crossfade.runtimes").split(","));
    return new PolicyStore(new StateDirectory(yarn.conf()), runtimes);
  }

  @AfterAll
  void stop() {
    if (yarn != null) {
      yarn.close();
    }
    sandbox.close();
  }

  protected void startNameNode() throws IOException {
    nameNode.start();
    sandbox.awaitWritable();
    // The first call finds the connection to the former process.
    Wait.until("the client to reconnect", () -> hdfs.exists(path("/")));
  }

  /** Where a node keeps the files that it makes for containers. */
  public static Path patchesOf(Daemon node) {
    return Path.of(node.setting("hadoop.tmp.dir"), "nm-local-dir/crossfade-patches");
  }

  protected Daemon nodeOf(Probe probe) {
    return probe.node().equals(oldNode.nodeId()) ? oldNode : newNode;
  }

  protected Daemon otherThan(Daemon node) {
    return node == oldNode ? newNode : oldNode;
  }

  /**
   * Starts two applications whose masters are too large to share a node, so each node decides one.
   */
  protected List<ScriptedAppMaster> oneOnEachNode(Supplier<ContainerSpec> spec) throws Exception {
    List<ScriptedAppMaster> pair = new ArrayList<>();
    for (int i = 0; i < 2; i++) {
      pair.add(yarn.submit(spec.get().with(app -> app.setResource(Resource.newInstance(896, 1)))));
    }
    assertThat(pair.get(0).master().node()).isNotEqualTo(pair.get(1).master().node());
    return pair;
  }

  /** Waits until both nodes decide so, which shows the policy that they use. */
  protected void awaitBothDecide(Supplier<ContainerSpec> spec, String logLinePart) {
    await()
        .until(
            () -> {
              boolean both = true;
              for (ScriptedAppMaster application : oneOnEachNode(spec)) {
                both &= application.master().logLine().contains(logLinePart);
                application.kill();
              }
              return both;
            });
  }

  protected boolean isPinned(ScriptedAppMaster application) throws IOException {
    return hdfs.exists(path("/crossfade/pins/" + application.id()));
  }
}
