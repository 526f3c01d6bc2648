package dev.crossfade.it.roll;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Federation;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** An Observer, two subclusters and their Routers go up and down over TLS, under a client. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class TopologyRollIT {
  private final ScheduledExecutorService client = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger directories = new AtomicInteger();
  private final List<Exception> failedCalls = new CopyOnWriteArrayList<>();
  private RoutedCluster cluster;
  private FileSystem routed;
  private FileSystem logs;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    cluster = new RoutedCluster(directory);
    cluster.sandbox.start();
    routed = cluster.newClient("routers");
    logs = cluster.newClient(cluster.sandbox.settings().get(Federation.RPC_ADDRESS + ".logs"));
    await().ignoreExceptions().until(() -> routed.mkdirs(path("/made")));
    for (FileSystem files : List.of(routed, logs)) {
      try (OutputStream out = files.create(path("/file"))) {
        out.write(1);
      }
    }
    client.scheduleWithFixedDelay(this::makeDirectory, 0, 200, TimeUnit.MILLISECONDS);
  }

  private void makeDirectory() {
    try {
      routed.mkdirs(path("/made/" + directories.get()));
      directories.incrementAndGet();
    } catch (IOException | RuntimeException e) {
      failedCalls.add(e);
    }
  }

  @AfterAll
  void stop() throws IOException {
    client.shutdownNow();
    cluster.close();
  }

  @Test
  @Order(1)
  void theUpgradeWaitsToBeToldWhichNameServicesAreOurs() throws Exception {
    String refusal = cluster.roll("plan").fail();
    Files.writeString(
        cluster.file("cluster.yaml"), "nameservices: [sandbox, logs]\n", StandardOpenOption.APPEND);
    assertThat(refusal)
        .contains(
            "sandbox (cluster id sandbox, 1 DataNodes), logs (cluster id logs, 1 DataNodes).");

    cluster.roll("run").succeed();
    cluster.roll("clients").succeed();

    assertThat(cluster.file("images")).hasContent("upgrade\nupgrade");
    assertAllServeOn(RoutedCluster.NEW);
  }

  @Test
  @Order(2)
  void theDowngradeTakesAllBackWithTheClientHosts() throws Exception {
    assertThat(cluster.file("edge"))
        .as("after the upgrade")
        .hasContent(RoutedCluster.NEW.version());

    cluster.roll("downgrade").succeed();

    assertThat(cluster.file("images")).content().endsWith("downgrade\ndowngrade\n");
    assertAllServeOn(RoutedCluster.OLD);
  }

  private void assertAllServeOn(Distribution hadoop) throws IOException {
    assertThat(cluster.daemons())
        .allMatch(daemon -> daemon.isRunning() && daemon.distribution().equals(hadoop));
    for (Daemon router : cluster.sandbox.all(Role.ROUTER)) {
      assertThat(router.web().version(Role.ROUTER)).isEqualTo(hadoop.version());
    }
    assertThat(cluster.observer.web().asNameNode().state()).isEqualTo("observer");
    assertThat(cluster.file("edge")).hasContent(hadoop.version());
    assertThat(failedCalls).isEmpty();
    int made = directories.get();
    assertThat(made).isGreaterThan(10);
    assertThat(routed.listStatus(path("/made"))).hasSizeGreaterThanOrEqualTo(made);
    for (FileSystem files : List.of(routed, logs)) {
      assertThat(files.open(path("/file"))).hasBinaryContent(new byte[] {1});
    }
  }
}
