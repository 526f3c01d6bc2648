package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import dev.crossfade.checks.doctor.trial.Confinement;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a confined command cannot do to the servers, files and processes of this test. */
@NoCluster
class ConfinementIT {
  private static final InetSocketAddress LOOPBACK =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  @TempDir Path directory;

  @BeforeAll
  static void requireNamespaces() throws Exception {
    StartableSite.requireNamespaces();
  }

  private static String run(String script, Duration limit) throws IOException {
    return Confinement.run(
        List.of("bash", "-c", script),
        Map.of("PATH", System.getenv("PATH"), "LC_ALL", "C"),
        List.of("master.example"),
        limit);
  }

  private static String run(String script) throws IOException {
    return run(script, Duration.ofMinutes(1));
  }

  @Test
  void itReachesNoServerOfTheHost() throws IOException {
    Path socket = directory.resolve("socket");
    try (var tcp = ServerSocketChannel.open().bind(LOOPBACK);
        var udp = DatagramChannel.open().bind(LOOPBACK);
        var unix = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      unix.bind(UnixDomainSocketAddress.of(socket));
      tcp.configureBlocking(false);
      udp.configureBlocking(false);

      String output =
          run(
              """
              echo metric >/dev/udp/127.0.0.1/%d && echo sent
              echo call >/dev/tcp/127.0.0.1/%d
              [ -S '%s' ] || echo no socket
              getent hosts master.example
              """
                  .formatted(udp.socket().getLocalPort(), tcp.socket().getLocalPort(), socket));

      assertThat(output).contains("sent", "Connection refused", "no socket", "127.1.0.1");
      assertThat(tcp.accept()).isNull();
      assertThat(udp.receive(ByteBuffer.allocate(1))).isNull();
    }
  }

  @Test
  void itChangesNoFileAndSeesNoProcessOfTheHost() throws IOException {
    Path file = Files.writeString(directory.resolve("in_use.lock"), "live");

    String output =
        run(
            """
            cd '%s'
            cat in_use.lock; echo
            echo trial >in_use.lock
            mkdir current
            echo scratch >~/file; cat ~/file
            grep -qs java /proc/%d/cmdline || echo no process
            """
                .formatted(directory, ProcessHandle.current().pid()));

    assertThat(output.lines())
        .contains("live", "scratch", "no process")
        .filteredOn(line -> line.endsWith("Read-only file system"))
        .hasSize(2);
    assertThat(file).hasContent("live");
    assertThat(directory.toFile().list()).hasSize(1);
    assertThat(Path.of(Confinement.SCRATCH)).doesNotExist();
  }

  @Test
  void itIsGivenUpAtTheTimeLimit() {
    assertThatIOException()
        .isThrownBy(() -> run("sleep 600", Duration.ofMillis(1)))
        .withMessageContaining("takes over");
  }

  @Test
  void onceItIsGivenUpEvenItsDetachedProcessesEnd() {
    String name = "detached-" + UUID.randomUUID();
    Callable<Boolean> runs = () -> ProcessHandle.allProcesses().anyMatch(each -> has(each, name));
    FutureTask<String> command =
        new FutureTask<>(() -> run("setsid bash -c 'exec -a %s sleep 600' & wait".formatted(name)));
    ConditionFactory soon =
        await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofMinutes(1));
    new Thread(command).start();
    try {
      soon.until(runs);
    } finally {
      command.cancel(true);
    }

    soon.until(() -> !runs.call());
  }

  private static boolean has(ProcessHandle process, String name) {
    try {
      return new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/cmdline")))
          .startsWith(name);
    } catch (IOException ended) {
      return false;
    }
  }
}
