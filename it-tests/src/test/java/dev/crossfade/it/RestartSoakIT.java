package dev.crossfade.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.programs.LaunchStream;
import dev.crossfade.it.restart.Executor;
import dev.crossfade.it.restart.OneNodeCluster;
import dev.crossfade.it.restart.Stop;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Puppet;
import dev.crossfade.it.support.Spec;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Jvms;
import java.io.File;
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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * A NodeManager restarts at random moments under a stream of launches, each time on 2.7.3 or 3.3.6.
 * The properties {@code soak.restarts}, {@code soak.seed} and {@code soak.linux} vary the run.
 */
@Tag("extended")
@Timeout(value = 2, unit = TimeUnit.HOURS)
class RestartSoakIT {
  private static final int RESTARTS = Integer.getInteger("soak.restarts", 10);
  private static final long SEED = Long.getLong("soak.seed", 1);
  private static final Executor EXECUTOR =
      Boolean.getBoolean("soak.linux") ? Executor.LINUX : Executor.DEFAULT;
  private static final int LONGEST_RUN_MILLIS = 1000;

  @TempDir Path folder;
  private final Random random = new Random(SEED);
  private long revoked;

  @Test
  void orderlyStops() throws Exception {
    soak(Stop.ORDERLY);
  }

  @Test
  void kills() throws Exception {
    soak(Stop.KILL);
  }

  private void soak(Stop stop) throws Exception {
    Path stream = Files.createDirectory(folder.resolve("stream"));
    File runs = Files.createDirectory(stream.resolve("runs")).toFile();
    File outcomes = Files.createDirectory(stream.resolve("outcomes")).toFile();
    try (OneNodeCluster cluster = new OneNodeCluster(folder, EXECUTOR, Hadoops.OLD)) {
      // Nearly all the time goes into the node's starts.
      cluster.node.javaOptions(Hadoops.AGENT, "-XX:-BytecodeVerificationRemote", "-Xmn256m");
      cluster.sandbox.start();
      Puppet application = cluster.yarn.submit(launchStream(stream));
      await().until(() -> runs.list().length > 0);

      for (int i = 1; i <= RESTARTS; i++) {
        restart(cluster.node, stop, i < RESTARTS && random.nextInt(5) == 0);
      }
      Files.createFile(stream.resolve("stop"));
      await()
          .until(
              () ->
                  application.report().getFinalApplicationStatus()
                      != FinalApplicationStatus.UNDEFINED);
      assertThat(application.report().getFinalApplicationStatus())
          .as(application.report().getDiagnostics())
          .isEqualTo(FinalApplicationStatus.SUCCEEDED);
    }

    Map<String, String> lost = new TreeMap<>();
    for (File outcome : outcomes.listFiles()) {
      lost.put(outcome.getName(), Files.readString(outcome.toPath()));
    }
    lost.values().removeIf(LaunchStream.SUCCEEDED::equals);
    List<File> twice = Stream.of(runs.listFiles()).filter(file -> file.length() > 1).toList();
    System.out.printf(
        "%s executor, seed %d, %d restarts (%s): %d containers, %d launches revoked, %d lost, %d"
            + " run twice%n",
        EXECUTOR, SEED, RESTARTS, stop, outcomes.list().length, revoked, lost.size(), twice.size());
    assertThat(lost).isEmpty();
    assertThat(twice).isEmpty();
    assertThat(runs.list()).containsExactlyInAnyOrder(outcomes.list()).hasSizeGreaterThan(RESTARTS);
  }

  private static Spec launchStream(Path stream) {
    return new Spec()
        .classPathFirst(Jvms.jarOf(LaunchStream.class).toString())
        .command(
            "$JAVA_HOME/bin/java -Xmx128m %s %s %d >%s/master.log 2>&1"
                .formatted(LaunchStream.class.getName(), stream, SEED, stream))
        .with(application -> application.setMaxAppAttempts(1));
  }

  /** Returns once the node has registered, or while it is still recovering. */
  private void restart(Daemon node, Stop stop, boolean inRecovery) throws Exception {
    Thread.sleep(random.nextInt(LONGEST_RUN_MILLIS));
    stop.end(node);
    node.switchTo(random.nextBoolean() ? Hadoops.OLD : Hadoops.NEW).launch();
    String line = inRecovery ? "Recovering container_" : "Registered with ResourceManager";
    await()
        .pollInterval(Duration.ofMillis(50))
        .failFast(() -> assertThat(node.isRunning()).as(node.log()).isTrue())
        .until(() -> node.log().contains(line));
    revoked += node.log().lines().filter(text -> text.contains("Revoked the launch")).count();
  }
}
