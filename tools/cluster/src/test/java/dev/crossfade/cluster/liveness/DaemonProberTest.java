package dev.crossfade.cluster.liveness;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The prober, against real sockets on loopback. */
class DaemonProberTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final List<Closeable> sockets = new ArrayList<>();

  @AfterEach
  void close() throws IOException {
    for (Closeable socket : sockets) {
      socket.close();
    }
  }

  @Test
  void aRefusalIsDown() throws IOException {
    assertThat(DaemonProber.probe(refusingPort())).isEqualTo(Liveness.DOWN);
  }

  @Test
  void aPortThatAcceptsAndSaysNothingIsUp() throws IOException {
    assertThat(DaemonProber.probe(addressOf(listen()))).isEqualTo(Liveness.UP);
  }

  @Test
  void aFullBacklogIsUnknownThoughTheDaemonsOtherPortRefuses() throws IOException {
    ServerSocket server = listen();
    fillBacklog(server);

    assertThat(DaemonProber.probe(addressOf(server), List.of(refusingPort())))
        .matches(Liveness::isUnknown)
        .asString()
        .contains(addressOf(server), "SocketTimeoutException");
  }

  @Test
  void aDaemonThatHasOpenedOnlyItsOtherPortIsUp() throws IOException {
    assertThat(DaemonProber.probe(refusingPort(), List.of(addressOf(listen()))))
        .isEqualTo(Liveness.UP);
  }

  @Test
  void anAddressWithoutAPortIsUnknown() {
    assertThat(DaemonProber.probe("localhost")).matches(Liveness::isUnknown);
  }

  /** In a JVM whose only resolver is an empty hosts file, so that no query is sent. */
  @Test
  void aNameThatDoesNotResolveIsUnknown(@TempDir Path directory) throws Exception {
    Process jvm =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Djdk.net.hosts.file=" + Files.createFile(directory.resolve("hosts")),
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName(),
                "master.invalid:8020")
            .redirectErrorStream(true)
            .start();

    assertThat(new String(jvm.getInputStream().readAllBytes()))
        .contains("it cannot be reached: the name master.invalid does not resolve");
  }

  static final class Probe {
    private Probe() {}

    public static void main(String[] arguments) {
      System.out.println(DaemonProber.probe(arguments[0]));
    }
  }

  /** Bound, so that nothing else can take it, and not listening. */
  private String refusingPort() throws IOException {
    Socket socket = keep(new Socket());
    socket.bind(new InetSocketAddress(LOOPBACK, 0));
    return LOOPBACK.getHostAddress() + ":" + socket.getLocalPort();
  }

  private ServerSocket listen() throws IOException {
    return keep(new ServerSocket(0, 1, LOOPBACK));
  }

  private void fillBacklog(ServerSocket server) throws IOException {
    try {
      while (true) {
        keep(new Socket()).connect(server.getLocalSocketAddress(), 200);
      }
    } catch (SocketTimeoutException full) {
      // The kernel now drops each request for a connection.
    }
  }

  private <T extends Closeable> T keep(T socket) {
    sockets.add(socket);
    return socket;
  }

  private static String addressOf(ServerSocket server) {
    return LOOPBACK.getHostAddress() + ":" + server.getLocalPort();
  }
}
