package dev.crossfade.yarn;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.yarn.launch.LaunchScript;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.pin.RuntimeDecider;
import dev.crossfade.yarn.pin.StateDirectoryClient;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Observe-only mode: logs what each application would get, and neither changes nor delays a launch.
 */
final class ObserveOnlyLauncher implements Launcher {
  private static final Logger LOG = LoggerFactory.getLogger(ObserveOnlyLauncher.class);
  private static final int BACKLOG = 1_000;

  private final StateDirectoryClient directory;
  private final RuntimeDecider decider;
  private final NodeMetrics metrics;
  private final ExecutorService worker =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(BACKLOG),
          BackgroundTasks.threads("crossfade-observer"),
          (task, pool) ->
              LOG.warn(
                  "Observe only: skipping an application, because too many are waiting to be"
                      + " observed"));

  ObserveOnlyLauncher(StateDirectoryClient directory, RuntimeDecider decider, NodeMetrics metrics) {
    this.directory = directory;
    this.decider = decider;
    this.metrics = metrics;
  }

  @Override
  public LaunchScript prepare(PendingLaunch launch) {
    if (launch.holdsAmRmToken() && launch.attempt() == 1) {
      PendingLaunch snapshot = launch.snapshot();
      worker.execute(
          BackgroundTasks.logged("Observing " + launch.application(), () -> observe(snapshot)));
    }
    return LaunchScript.unchanged(launch);
  }

  private void observe(PendingLaunch launch) throws IOException {
    try {
      directory.check();
      // A quick ApplicationMaster may have registered by now, so do not ask how it began.
      Decision decision = decider.decideAsNew(launch);
      metrics.decided(decision.runtime());
      LOG.info("Observe only: {} would run on {}", launch.application(), decision);
    } catch (CrossfadeException e) {
      LOG.warn("Observe only: {} would be refused: {}", launch.application(), e.getMessage());
    }
  }

  /** Tells at the start what a node that enforces would make of the state directory. */
  void checkStateDirectory() throws IOException {
    try {
      directory.check();
    } catch (CrossfadeException e) {
      LOG.error("Observe only: every container would be refused: {}", e.getMessage());
    }
  }

  void close() {
    worker.shutdownNow();
  }
}
