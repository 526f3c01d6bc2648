package dev.crossfade.roll.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.ClusterFile;
import dev.crossfade.roll.run.Ticker;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.jobs.TwoRacks;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Streams;
import dev.crossfade.selector.runtime.HadoopComponent;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** A sandbox on the old Hadoop, with a cluster file by which {@code roll} can upgrade it. */
public final class RehearsalCluster implements Closeable {
  final Sandbox sandbox;
  final Distribution older;
  final Distribution newer;
  final Optional<PluginInstaller> plugin;
  private final SandboxControlServer controlServer;
  private @Nullable RehearsalSecurity security;

  /** Starts nothing yet. */
  public RehearsalCluster(
      Sandbox sandbox, Distribution older, Distribution newer, Optional<PluginInstaller> plugin)
      throws IOException {
    this.sandbox = sandbox;
    this.older = older;
    this.newer = newer;
    this.plugin = plugin;
    this.controlServer = new SandboxControlServer(sandbox, Arrays.asList(older, newer));
  }

  public void start(boolean ha, boolean secure) throws IOException {
    start(ha, secure, ha ? 4 : 2);
  }

  /** Each worker is a DataNode and a NodeManager. With HA, all but two are in a second rack. */
  public void start(boolean ha, boolean secure, int workers) throws IOException {
    sandbox.set("dfs.replication", "2").set("dfs.namenode.replication.interval", "1");
    // HDFS also sends copies to a DataNode that is down, and by default retries after 5 minutes.
    sandbox.set("dfs.namenode.replication.pending.timeout-sec", "3");
    // A node that has just come back is idle, and the others are not overloaded for that.
    sandbox.set("dfs.namenode.replication.considerLoad", "false");
    // A NodeManager's stop waits ten seconds for its log deleter, but not for a delayed deletion.
    sandbox
        .set("yarn.nodemanager.log.retain-seconds", "0")
        .set("yarn.nodemanager.delete.debug-delay-sec", "86400");
    if (ha) {
      addPairs(workers);
    } else {
      sandbox.addMasters(older);
      for (int i = 2; i <= workers; i++) {
        sandbox.add(Role.DATA_NODE, older);
      }
      // Clients then wait for a NameNode that restarts.
      sandbox
          .set("dfs.client.retry.policy.enabled", "true")
          .set("dfs.client.retry.policy.spec", "500,240");
    }
    if (secure) {
      security = new RehearsalSecurity(sandbox);
    }
    if (!plugin.isPresent()) {
      sandbox.set(YarnConfiguration.YARN_APPLICATION_CLASSPATH, classPathOfAnyLayout());
    } else {
      sandbox.set(Names.RECORD_INTERVAL, "1s");
    }
    for (Map.Entry<String, String> setting :
        plugin.map(PluginInstaller::settings).orElse(Collections.emptyMap()).entrySet()) {
      sandbox.set(setting.getKey(), setting.getValue());
    }
    if (security != null) {
      // The daemons that follow may not make their own directories.
      startWithAgent();
      security.prepareForJobs(older);
    }
    sandbox.add(Role.HISTORY_SERVER, older);
    for (int i = sandbox.all(Role.DATA_NODE).size(); i > 0; i--) {
      Daemon node = sandbox.add(Role.NODE_MANAGER, older);
      plugin.ifPresent(present -> present.installOn(node));
    }
    startWithAgent();
    writeClusterFile(ha);
  }

  private void startWithAgent() throws IOException {
    for (Role role :
        EnumSet.of(
            Role.NAME_NODE,
            Role.DATA_NODE,
            Role.RESOURCE_MANAGER,
            Role.NODE_MANAGER,
            Role.HISTORY_SERVER)) {
      sandbox
          .all(role)
          .forEach(
              daemon -> plugin.map(PluginInstaller::agentOption).ifPresent(daemon::javaOptions));
    }
    sandbox.start();
  }

  /**
   * NodeManagers take their name from their address, so only DataNodes can be in the second rack.
   */
  private void addPairs(int workers) throws IOException {
    sandbox.addHaMasters(older);
    for (int i = 2; i <= workers; i++) {
      Daemon node = sandbox.add(Role.DATA_NODE, older);
      if (i > 2) {
        node.set("dfs.datanode.hostname", TwoRacks.HOST_IN_SECOND);
      }
    }
    for (Role role : EnumSet.of(Role.NAME_NODE, Role.RESOURCE_MANAGER)) {
      for (Daemon master : sandbox.all(role)) {
        master
            .addJar(OwnJars.jarOf(TwoRacks.class))
            .set("net.topology.node.switch.mapping.impl", TwoRacks.class.getName());
      }
    }
  }

  /** Makes this JVM the HDFS superuser, for good. */
  void logIn() throws IOException {
    requireNonNull(security).logIn();
  }

  /** Stock defaults know only Apache's layout, and a missing class is not the failure to show. */
  private static String classPathOfAnyLayout() {
    List<String> entries =
        new ArrayList<>(Arrays.asList(YarnConfiguration.DEFAULT_YARN_APPLICATION_CLASSPATH));
    for (HadoopComponent component : HadoopComponent.values()) {
      entries.add("$" + component.homeVariable() + "/*");
      entries.add("$" + component.homeVariable() + "/lib/*");
    }
    return String.join(",", entries);
  }

  private void writeClusterFile(boolean ha) throws IOException {
    List<String> lines = new ArrayList<>();
    lines.add("conf: conf");
    lines.add("old-home: " + TextNode.valueOf(older.home().toString()));
    lines.add("new-home: " + TextNode.valueOf(newer.home().toString()));
    try (InputStream rest = RehearsalCluster.class.getResourceAsStream("cluster.yaml")) {
      lines.add(new String(Streams.readUpTo(rest, Integer.MAX_VALUE), UTF_8).trim());
    }
    if (security != null) {
      // It runs in a JVM of its own, which lacks this one's login.
      lines.add("  check-image: " + TextNode.valueOf(login() + ClusterFile.DEFAULT_IMAGE_CHECK));
    }
    if (ha) {
      lines.add("roles:\n  journalnode:");
      lines.add(
          sandbox.all(Role.JOURNAL_NODE).stream()
              .map(node -> node.setting("dfs.journalnode.http-address"))
              .collect(joining("', '", "    web: ['", "']")));
    }
    Files.write(clusterFile(), lines);
  }

  public Path clusterFile() {
    return sandbox.directory().resolve("cluster.yaml");
  }

  String hint() {
    return "cd "
        + sandbox.directory()
        + "; export "
        + login()
        + "HADOOP_CONF_DIR=$PWD/conf; crossfade roll plan";
  }

  /** The variables that make a command in the sandbox's directory the HDFS superuser. */
  private String login() {
    return security == null ? "" : security.operatorVariables();
  }

  void awaitInterrupt() throws InterruptedIOException {
    Ticker.REAL.sleep(Long.MAX_VALUE);
  }

  @Override
  public void close() throws IOException {
    controlServer.close();
    if (security != null) {
      security.close();
    }
  }
}
