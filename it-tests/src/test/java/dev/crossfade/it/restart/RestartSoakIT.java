package dev.crossfade.it.restart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.it.programs.LaunchStream;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A NodeManager restarts at random moments under a stream of launches, from 2.7.3 to 3.3.6 and back
 * in turns. The properties {@code soak.restarts}, {@code soak.seed} and {@code soak.linux} vary the
 * run.
 */
@Tag("extended")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class RestartSoakIT {
  private static final int RESTARTS = Integer.getInteger("soak.restarts", 10);
  private static final long SEED = Long.getLong("soak.seed", 1);
  private static final Executor EXECUTOR =
      Boolean.getBoolean("soak.linux") ? Executor.LINUX : Executor.DEFAULT;
  private static final int LONGEST_RUN_MILLIS = 1000;
  private static final int SHARE_STOPPED_IN_RECOVERY = 5;
  private static final int MOST_RESTARTS_UNTIL_A_LOSS = 40;

  @TempDir Path directory;
  private final Random random = new Random(SEED);
  private OneNodeCluster cluster;
  private ScriptedAppMaster application;
  private File runs;
  private File outcomes;
  private long revoked;

  @AfterEach
  void stop() {
    cluster.close();
  }

  @Test
  void orderlyStops() throws Exception {
    soak(Stop.ORDERLY);
  }

  @Test
  void kills() throws Exception {
    soak(Stop.KILL);
  }

  /** The node has the agent, without which it could not go back to 2.7.3. */
  @Test
  void theStockExecutorLosesContainers() throws Exception {
    startStream(Executor.STOCK);
    int restarts = 0;
    while (restarts < MOST_RESTARTS_UNTIL_A_LOSS && !hasLostAPidFile()) {
      restart(Stop.ORDERLY, false);
      restarts++;
    }
    System.out.printf("STOCK executor, seed %d, %d restarts: %s%n", SEED, restarts, failures());
    assertThat(hasLostAPidFile()).isTrue();
  }

  private boolean hasLostAPidFile() throws IOException {
    return failures().values().stream().anyMatch(end -> end.startsWith("exit code 154"));
  }

  private void soak(Stop stop) throws Exception {
    startStream(EXECUTOR);
    long began = System.nanoTime();
    for (int i = 1; i <= RESTARTS; i++) {
      restart(stop, i < RESTARTS && random.nextInt(SHARE_STOPPED_IN_RECOVERY) == 0);
    }
    long seconds = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - began);
    Files.createFile(runs.toPath().resolveSibling("stop"));
    await()
        .until(
            () ->
                application.report().getFinalApplicationStatus()
                    != FinalApplicationStatus.UNDEFINED);

    Map<String, String> lost = failures();
    List<File> twice = Stream.of(runs.listFiles()).filter(file -> file.length() > 1).toList();
    System.out.printf(
        "%s executor, seed %d, %d restarts (%s) in %d s: %d containers, %d launches revoked, %d"
            + " lost, %d run twice%n",
        EXECUTOR,
        SEED,
        RESTARTS,
        stop,
        seconds,
        outcomes.list().length,
        revoked,
        lost.size(),
        twice.size());
    assertThat(application.report().getFinalApplicationStatus())
        .as(application.report().getDiagnostics())
        .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    assertThat(lost).isEmpty();
    assertThat(twice).isEmpty();
    assertThat(runs.list()).containsExactlyInAnyOrder(outcomes.list()).hasSizeGreaterThan(RESTARTS);
  }

  private void startStream(Executor executor) throws Exception {
    Path stream = Files.createDirectory(directory.resolve("stream"));
    runs = Files.createDirectory(stream.resolve("runs")).toFile();
    outcomes = Files.createDirectory(stream.resolve("outcomes")).toFile();
    cluster = new OneNodeCluster(directory, executor, Hadoops.OLD);
    // Nearly all the time goes into the node's starts.
    cluster
        .node
        .javaOptions(
            Hadoops.AGENT,
            "-XX:+UnlockDiagnosticVMOptions",
            "-XX:-BytecodeVerificationRemote",
            "-Xmn256m")
        .set("yarn.nodemanager.aux-services", executor == Executor.STOCK ? "" : "crossfade");
    cluster.sandbox.start();
    application =
        cluster.yarn.submit(
            new ContainerSpec()
                .classPathFirst(OwnJars.jarOf(LaunchStream.class).toString())
                .command(
                    "$JAVA_HOME/bin/java -Xmx128m %s %s %d >%s/master.log 2>&1"
                        .formatted(LaunchStream.class.getName(), stream, SEED, stream))
                .with(context -> context.setMaxAppAttempts(1)));
    await().until(() -> runs.list().length > 0);
  }

  /** Returns once the node has registered, or while it is still recovering. */
  private void restart(Stop stop, boolean inRecovery) throws Exception {
    Daemon node = cluster.node;
    Thread.sleep(random.nextInt(LONGEST_RUN_MILLIS));
    stop.end(node);
    node.switchTo(node.distribution() == Hadoops.OLD ? Hadoops.NEW : Hadoops.OLD).launch();
    String line = inRecovery ? "Recovering container_" : "Registered with ResourceManager";
    await()
        .pollInterval(Duration.ofMillis(50))
        .failFast(() -> assertThat(node.isRunning()).as(node.log()).isTrue())
        .until(() -> node.log().contains(line));
    revoked += node.log().lines().filter(text -> text.contains("Revoked the launch")).count();
  }

  /** By container, each outcome but success. One that has not ended yet counts too. */
  private Map<String, String> failures() throws IOException {
    Map<String, String> failures = new TreeMap<>();
    for (File outcome : outcomes.listFiles()) {
      failures.put(outcome.getName(), Files.readString(outcome.toPath()));
    }
    failures.values().removeIf(LaunchStream.SUCCEEDED::equals);
    return failures;
  }
}
