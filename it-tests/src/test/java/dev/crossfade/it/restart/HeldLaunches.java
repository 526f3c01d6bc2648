package dev.crossfade.it.restart;

import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.ScriptedAppMaster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.LocalResource;
import org.apache.hadoop.yarn.api.records.LocalResourceType;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** One container at each {@link LaunchStep}, through one restart of their node. */
public final class HeldLaunches {
  /** Its exit code is one that Hadoop would not make up. */
  public static final String RAN_ONCE = "runs: 1, exit code: 7";

  private final OneNodeCluster cluster;
  private final Path holds;
  private final Map<LaunchStep, Worker> workers = new EnumMap<>(LaunchStep.class);
  private final Map<LaunchStep, String> outcomes = new EnumMap<>(LaunchStep.class);

  /** Must precede the cluster's start. */
  public static void install(OneNodeCluster cluster) throws IOException {
    Path programs = cluster.sandbox.directory().resolve("bin");
    Path hold = Hadoops.script("hold.sh", programs);
    for (String name : List.of("chmod", "nice")) {
      Files.createSymbolicLink(programs.resolve(name), hold);
    }
    // With this setting, both executors fork through nice.
    cluster.node.set("yarn.nodemanager.container-executor.os.sched.priority.adjustment", "0");
  }

  /** Returns when each container has reached its step. */
  public HeldLaunches(OneNodeCluster cluster) throws Exception {
    this.cluster = cluster;
    holds = Files.createDirectories(cluster.sandbox.directory().resolve("holds"));
    ScriptedAppMaster application = cluster.yarn.submit(new ContainerSpec().unmanaged());
    LocalResource cached = newFile();
    for (LaunchStep step : LaunchStep.values()) {
      if (step.existsUnder(cluster.executor)) {
        ScriptedAppMaster owner =
            step == LaunchStep.WAITING_FOR_PIN
                ? cluster.yarn.submit(new ContainerSpec().unmanaged())
                : application;
        workers.put(step, new Worker(owner, step == LaunchStep.LOCALIZING ? newFile() : cached));
      }
    }
    // The first to run leaves the application's pin, and its file in the cache.
    for (LaunchStep step : List.of(LaunchStep.ANSWER_LOST, LaunchStep.EXITING)) {
      workers.get(step).start();
      await().until(workers.get(step)::hasRun);
    }
    for (Map.Entry<LaunchStep, Worker> worker : workers.entrySet()) {
      worker.getValue().holdAt(worker.getKey());
    }
  }

  private LocalResource newFile() throws IOException {
    Path file = Files.createTempFile(holds, "shipped", "");
    return cluster.yarn.resourceAt(file.toUri(), LocalResourceType.FILE);
  }

  /** Returns when each container runs or has ended, and the process forked before has ended. */
  public void restart(Stop stop, Distribution hadoop) throws Exception {
    stop.end(cluster.node);
    workers.get(LaunchStep.EXITING).letExit();
    FutureTask<Probe> early = new FutureTask<>(workers.get(LaunchStep.REQUESTED)::start);
    new Thread(early).start();
    cluster.node.switchTo(hadoop).start();

    try {
      early.get();
    } catch (ExecutionException e) {
      refused(LaunchStep.REQUESTED, e.getCause());
    }
    try {
      workers.get(LaunchStep.ANSWER_LOST).repeatStart();
    } catch (YarnException e) {
      refused(LaunchStep.ANSWER_LOST, e);
    }
    for (Worker worker : workers.values()) {
      await().until(() -> worker.hasRun() || worker.hasEnded());
    }
    workers.get(LaunchStep.FORKED).release();
  }

  private void refused(LaunchStep step, Throwable cause) {
    workers.remove(step);
    outcomes.put(step, "refused: " + cause.getMessage());
  }

  /** Lets the containers exit, and says what became of each. */
  public Map<LaunchStep, String> finish() throws Exception {
    for (Worker worker : workers.values()) {
      worker.letExit();
    }
    for (Map.Entry<LaunchStep, Worker> worker : workers.entrySet()) {
      outcomes.put(worker.getKey(), worker.getValue().outcome());
    }
    return outcomes;
  }

  private final class Worker {
    private final ScriptedAppMaster application;
    private final Container container;
    private final ContainerSpec spec;
    private volatile Probe started;

    Worker(ScriptedAppMaster application, LocalResource shipped) throws Exception {
      this.application = application;
      container = application.allocate(cluster.node.nodeId());
      spec =
          new ContainerSpec()
              .resource("shipped", shipped)
              .command(
                  "echo >>%s; [ -f shipped ] || exit 9; until [ -e %s ]; do sleep 0.2; done; exit 7"
                      .formatted(file("runs"), file("exit")));
    }

    Probe start() throws Exception {
      started = application.start(container, spec);
      return started;
    }

    void repeatStart() throws Exception {
      application.repeatStart(container, spec);
    }

    void holdAt(LaunchStep step) throws Exception {
      var call = step.call(cluster.executor, container.getId().toString());
      if (call.isPresent()) {
        Files.writeString(file("wanted"), call.get());
        start();
        await(step.name()).until(() -> Files.exists(file("held")));
      }
    }

    void release() throws IOException {
      Files.delete(file("held"));
      await().until(() -> Files.exists(file("done")));
    }

    void letExit() throws IOException {
      Files.writeString(file("exit"), "");
    }

    boolean hasRun() {
      return Files.exists(file("runs"));
    }

    boolean hasEnded() throws Exception {
      return application.endOf(started) != null;
    }

    String outcome() throws Exception {
      await().until(this::hasEnded);
      return "runs: %d, exit code: %d"
          .formatted(
              hasRun() ? Files.size(file("runs")) : 0, application.endOf(started).getExitStatus());
    }

    private Path file(String suffix) {
      return holds.resolve(container.getId() + "." + suffix);
    }
  }
}
