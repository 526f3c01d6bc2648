package dev.crossfade.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.home.DistributionCache;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.runtime.Jdk;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** A ZooKeeper of one server, and what its clients need. */
final class ZooKeeper {
  /** The Hadoop whose ZooKeeper jar is the server. Hadoop 2's is too old for Hadoop 3's clients. */
  private static final String HADOOP = "3.3.6";

  private static final int TIMEOUT_MILLIS = 5_000;

  private ZooKeeper() {}

  /** Adds the server unless the sandbox has it. */
  static String addressIn(Sandbox sandbox) throws IOException {
    if (sandbox.all(Role.ZOOKEEPER).isEmpty()) {
      sandbox.add(Role.ZOOKEEPER, DistributionCache.ofUser().get(HADOOP));
    }
    return sandbox.first(Role.ZOOKEEPER).setting(SiteSettings.ZOOKEEPER_ADDRESS);
  }

  static void configure(Daemon server) throws IOException {
    Path file = Files.createDirectories(server.confDirectory()).resolve("zoo.cfg");
    Files.write(
        file,
        Arrays.asList(
            "dataDir=" + server.setting("hadoop.tmp.dir"),
            "clientPortAddress=localhost",
            "clientPort=" + portOf(server),
            "admin.enableServer=false",
            "maxClientCnxns=0",
            "tickTime=1000",
            "preAllocSize=1024",
            "forceSync=no"));
    server.arguments(file.toString());
  }

  static boolean serves(Daemon server) throws IOException {
    try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), portOf(server));
        BufferedReader in =
            new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8))) {
      socket.setSoTimeout(TIMEOUT_MILLIS);
      socket.getOutputStream().write("srvr".getBytes(UTF_8));
      return String.valueOf(in.readLine()).startsWith("Zookeeper version");
    }
  }

  private static int portOf(Daemon server) {
    return Integer.parseInt(
        server.setting(SiteSettings.ZOOKEEPER_ADDRESS).replace("localhost:", ""));
  }

  /**
   * Hadoop 2.10's client misreads every host name on Java 14 and later, so an earlier one stands
   * in.
   */
  static List<Path> clientJarsFor(Daemon daemon) throws IOException {
    boolean isClient =
        daemon.role() == Role.FAILOVER_CONTROLLER || daemon.role() == Role.RESOURCE_MANAGER;
    return isClient
            && !daemon.sandbox().all(Role.ZOOKEEPER).isEmpty()
            && daemon.distribution().version().startsWith("2.10.")
            && Jdk.at(daemon.distribution().javaHome()).release() >= 14
        ? Collections.singletonList(MavenRepository.jar("org.apache.zookeeper:zookeeper:3.4.12"))
        : Collections.emptyList();
  }
}
