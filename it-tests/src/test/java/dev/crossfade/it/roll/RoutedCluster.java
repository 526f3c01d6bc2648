package dev.crossfade.it.roll;

import static java.util.stream.Collectors.joining;

import dev.crossfade.checks.doctor.FindingType;
import dev.crossfade.cluster.conf.ConfDirectory;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Federation;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jdks;
import dev.crossfade.it.support.Tls;
import dev.crossfade.roll.ClusterFile;
import dev.crossfade.roll.rehearsal.RehearsalCluster;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Ports;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;

/**
 * HDFS alone, with TLS only. The subcluster "sandbox" has an active NameNode, a standby and an
 * Observer, and "logs" has one NameNode and another cluster id. Each has a DataNode of its own.
 * Clients know the two Routers as the nameservice "routers".
 */
final class RoutedCluster implements AutoCloseable {
  static final Distribution OLD = withRouter("2.10.2").withJavaHome(Jdks.JAVA_8);
  static final Distribution NEW = withRouter("3.3.6");
  private static final String ROUTER = "dfs.federation.router.";
  private static final String WEB = "dfs.namenode.http-address";
  private static final String EDITS = "dfs.namenode.shared.edits.dir";

  final Sandbox sandbox;
  final Daemon observer;
  private final RehearsalCluster commands;
  private final Web web;

  /** Starts nothing yet. */
  RoutedCluster(Path directory) throws Exception {
    sandbox = Sandbox.in(directory);
    commands = new RehearsalCluster(sandbox, OLD, NEW, Optional.empty());
    for (String key : List.copyOf(sandbox.settings().keySet())) {
      if (key.matches("(yarn|mapreduce).*(address|hostname)")) {
        sandbox.unset(key);
      }
    }
    sandbox.addHaHdfs(OLD);
    observer = sandbox.addObserver(OLD);
    sandbox
        .set("dfs.nameservices", "sandbox,logs,routers")
        .set(Federation.OWN_NAMESERVICE, "sandbox")
        .set(EDITS + ".sandbox", sandbox.settings().get(EDITS))
        .unset(EDITS);
    daemons().forEach(daemon -> daemon.set(NameService.OWN_KEY, "sandbox"));
    addLogs();
    addRouters();
    web =
        Tls.demand(
            sandbox,
            sandbox.settings().keySet().stream().filter(key -> key.startsWith(WEB + ".")).toList());
    daemons().stream()
        .filter(daemon -> daemon.role().keepsFormats())
        .forEach(daemon -> daemon.javaOptions(Hadoops.AGENT));
    sandbox.set("crossfade.formats", "hadoop2.10");
    writeClusterFile();
  }

  private static Distribution withRouter(String version) {
    Distribution hadoop = Hadoops.release(version);
    List<String> classPath = new ArrayList<>(hadoop.classPath());
    classPath.add(MavenRepository.jar("org.apache.hadoop:hadoop-hdfs-rbf:" + version).toString());
    return new Distribution(version, hadoop.home(), classPath, hadoop.homeVariables());
  }

  private void addLogs() throws IOException {
    Daemon nameNode = sandbox.add(Role.NAME_NODE, OLD);
    for (String key : List.of(Federation.RPC_ADDRESS, WEB)) {
      String address = Ports.nextAddress();
      nameNode.set(key, address);
      sandbox.set(key + ".logs", address);
    }
    for (Daemon daemon : List.of(nameNode, sandbox.add(Role.DATA_NODE, OLD))) {
      daemon.set(Federation.OWN_NAMESERVICE, "logs").set(NameService.OWN_KEY, "logs");
    }
  }

  private void addRouters() throws IOException {
    for (String id : List.of("r1", "r2")) {
      Daemon router = sandbox.add(Role.ROUTER, OLD);
      sandbox
          .set(Federation.RPC_ADDRESS + ".routers." + id, router.setting(ROUTER + "rpc-address"))
          .set(WEB + ".routers." + id, router.setting(ROUTER + "http-address"));
    }
    String provider = "dfs.client.failover.proxy.provider.";
    sandbox
        .set("dfs.ha.namenodes.routers", "r1,r2")
        .set(provider + "routers", sandbox.settings().get(provider + "sandbox"))
        .set(ROUTER + "default.nameserviceId", "sandbox")
        .set(ROUTER + "monitor.namenode", "sandbox.nn1,sandbox.nn2,sandbox.nn3,logs")
        .set(ROUTER + "monitor.localnamenode.enable", "false")
        .set(ROUTER + "heartbeat.interval", "1000")
        .set(ROUTER + "store.cache.ttl", "1000")
        .set(ROUTER + "cache.ttl", "1000")
        .set(ROUTER + "safemode.extension", "2000")
        .set(ROUTER + "safemode.expiration", "180000")
        .set(
            ROUTER + "store.driver.class",
            "org.apache.hadoop.hdfs.server.federation.store.driver.impl.StateStoreFileImpl")
        .set(ROUTER + "store.driver.file.directory", file("state-store").toString());
  }

  /**
   * With no YARN, doctor has much to say that does not matter here. Other tests check the images of
   * an ordinary pair.
   */
  private void writeClusterFile() throws IOException {
    Files.writeString(
        commands.clusterFile(),
        """
        conf: conf
        old-home: %s
        new-home: %s
        ignore: %s
        limits: {free-percent: 0, allow-last-replica: true, start: 1m, health: 1m, drain: 1m}
        commands:
          stop: bash sandboxctl stop
          switch: bash sandboxctl switch
          start: bash sandboxctl start $args
          check-image: |
            case $address in %s | %s) echo "$goal" >> images; %s ;; esac
        roles:
          dfsrouter: {}
          journalnode:
            web: [%s]
        clients:
          hosts: [edge]
          refresh: echo "$version" > "$host"
        """
            .formatted(
                OLD.home(),
                NEW.home(),
                EnumSet.complementOf(EnumSet.of(FindingType.UNREACHABLE)),
                observer.setting(Federation.RPC_ADDRESS),
                sandbox.settings().get(Federation.RPC_ADDRESS + ".logs"),
                ClusterFile.DEFAULT_IMAGE_CHECK,
                sandbox.all(Role.JOURNAL_NODE).stream()
                    .map(node -> "'" + node.setting("dfs.journalnode.http-address") + "'")
                    .collect(joining(", "))));
  }

  List<Daemon> daemons() {
    return EnumSet.complementOf(EnumSet.of(Role.ZOOKEEPER)).stream()
        .flatMap(role -> sandbox.all(role).stream())
        .toList();
  }

  Path file(String name) {
    return sandbox.directory().resolve(name);
  }

  FileSystem newClient(String authority) throws IOException {
    return FileSystem.newInstance(URI.create("hdfs://" + authority), conf());
  }

  private Configuration conf() throws IOException {
    return ConfDirectory.at(sandbox.confDirectory()).forClients();
  }

  Cli roll(String... arguments) throws Exception {
    ProcessBuilder command = Cli.command("roll").directory(sandbox.directory().toFile());
    command.command().addAll(List.of(arguments));
    return Cli.run(command);
  }

  @Override
  public void close() throws IOException {
    try (sandbox;
        web) {
      commands.close();
    }
  }
}
