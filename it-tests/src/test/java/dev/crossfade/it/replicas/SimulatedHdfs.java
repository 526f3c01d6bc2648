package dev.crossfade.it.replicas;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.stream.Collectors.joining;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Ports;
import dev.crossfade.sandbox.Sandbox;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.ha.HAServiceProtocol.RequestSource;
import org.apache.hadoop.ha.HAServiceProtocol.StateChangeRequestInfo;
import org.apache.hadoop.ha.protocolPB.HAServiceProtocolClientSideTranslatorPB;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo.AdminStates;
import org.apache.hadoop.hdfs.protocolPB.DatanodeProtocolClientSideTranslatorPB;
import org.apache.hadoop.net.NetUtils;

/** One real NameNode, of a pair whose other is down, and DataNodes that this JVM simulates. */
public final class SimulatedHdfs implements Closeable {
  private static final StateChangeRequestInfo BY_ZKFC =
      new StateChangeRequestInfo(RequestSource.REQUEST_BY_ZKFC);

  public final Sandbox sandbox;
  public final Daemon nameNode;
  public final String address;

  private final String version;
  private final Path hosts;
  private final Socket refusing = new Socket();
  private final List<SimulatedDataNode> nodes = new CopyOnWriteArrayList<>();
  private final ScheduledExecutorService heartbeats = Executors.newSingleThreadScheduledExecutor();
  private DatanodeProtocolClientSideTranslatorPB forDataNodes;
  private DistributedFileSystem files;

  public SimulatedHdfs(Path directory, String version) throws IOException {
    this.version = version;
    sandbox = Sandbox.in(directory);
    address = URI.create(sandbox.settings().get("fs.defaultFS")).getAuthority();
    hosts = Files.writeString(directory.resolve("hosts"), hasMaintenance() ? "[]" : "");
    refusing.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    String other = "localhost:" + refusing.getLocalPort();
    sandbox
        .set("dfs.nameservices", "lone")
        .set("dfs.ha.namenodes.lone", "up,down")
        .set("dfs.ha.automatic-failover.enabled", "true")
        .set("dfs.ha.zkfc.port", Ports.nextAddress().replaceFirst(".*:", ""))
        .set("dfs.namenode.rpc-address.lone.up", address)
        .set("dfs.namenode.rpc-address.lone.down", other)
        .set("dfs.namenode.http-address.lone.up", setting("dfs.namenode.http-address"))
        .set("dfs.namenode.http-address.lone.down", other)
        .set("dfs.namenode.shared.edits.dir", directory.resolve("edits").toUri().toString())
        .set("dfs.namenode.replication.interval", "1")
        .set("dfs.namenode.decommission.interval", "1")
        .set(hasMaintenance() ? "dfs.hosts" : "dfs.hosts.exclude", hosts.toString());
    if (hasMaintenance()) {
      sandbox.set(
          "dfs.namenode.hosts.provider.classname",
          "org.apache.hadoop.hdfs.server.blockmanagement.CombinedHostFileManager");
    }
    if (version.startsWith("3")) {
      // Erasure coding needs them.
      sandbox.set("crossfade.formats", "hadoop3");
    }
    nameNode =
        sandbox.add(Role.NAME_NODE, Hadoops.release(version)).set("dfs.ha.namenode.id", "up");
    // It is never started.
    sandbox.add(Role.NAME_NODE, nameNode.distribution());
  }

  private String setting(String key) {
    return sandbox.settings().get(key);
  }

  boolean hasMaintenance() {
    return !version.startsWith("2.7.");
  }

  /** Starts on a namespace that {@link GeneratedImage} has filled. */
  public void start(GeneratedImage image) throws IOException {
    nameNode.start();
    nameNode.kill();
    image.writeInto(Path.of(nameNode.setting("hadoop.tmp.dir"), "dfs/name/current"));
    nameNode.start();
    connect();
  }

  void start() throws IOException {
    nameNode.start();
    connect();
  }

  private void connect() throws IOException {
    await().ignoreExceptions().until(() -> nameNode.web().asNameNode().state().equals("standby"));
    failOver();
    files = (DistributedFileSystem) FileSystem.newInstance(URI.create("hdfs://" + address), conf());
    forDataNodes =
        new DatanodeProtocolClientSideTranslatorPB(NetUtils.createSocketAddr(address), conf());
    heartbeats.scheduleWithFixedDelay(this::sendHeartbeats, 0, 500, MILLISECONDS);
  }

  /** It takes over again, and so distrusts every storage until its next block report. */
  void failOver() throws IOException {
    try (HAServiceProtocolClientSideTranslatorPB proxy =
        new HAServiceProtocolClientSideTranslatorPB(NetUtils.createSocketAddr(address), conf())) {
      proxy.transitionToStandby(BY_ZKFC);
      proxy.transitionToActive(BY_ZKFC);
    }
  }

  private void sendHeartbeats() {
    for (SimulatedDataNode node : nodes) {
      try {
        node.heartbeat();
      } catch (IOException e) {
        System.err.println("A heartbeat failed: " + e);
      }
    }
  }

  /** It has not sent a block report yet. */
  public SimulatedDataNode addDataNode() throws IOException {
    SimulatedDataNode node = new SimulatedDataNode(forDataNodes);
    nodes.add(node);
    return node;
  }

  List<SimulatedDataNode> dataNodes() {
    return nodes;
  }

  /** Begins to bring one node into this state, and the others into service. */
  void setState(SimulatedDataNode node, AdminStates state) throws IOException {
    String entry =
        """
        {"hostName": "127.0.0.1", "port": %d, "adminState": "%s", "maintenanceExpireTimeInMS": %d}
        """;
    String all =
        nodes.stream()
            .map(
                each ->
                    entry.formatted(
                        each.port(), each == node ? state.name() : "NORMAL", Long.MAX_VALUE))
            .collect(joining(",", "[", "]"));
    String excluded = state == AdminStates.NORMAL ? "" : "127.0.0.1:" + node.port();
    Files.writeString(hosts, hasMaintenance() ? all : excluded);
    files.refreshNodes();
  }

  public Configuration conf() {
    return WordCountRun.confOf(sandbox);
  }

  public DistributedFileSystem files() {
    return files;
  }

  @Override
  public void close() throws IOException {
    heartbeats.shutdownNow();
    try (sandbox;
        refusing;
        Closeable client = files;
        Closeable protocol = forDataNodes) {
      for (SimulatedDataNode node : nodes) {
        node.close();
      }
    }
  }
}
