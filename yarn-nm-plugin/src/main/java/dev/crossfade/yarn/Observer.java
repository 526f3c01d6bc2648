package dev.crossfade.yarn;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.yarn.launch.Launch;
import dev.crossfade.yarn.launch.Launcher;
import dev.crossfade.yarn.launch.Script;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.pin.Decider;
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
final class Observer implements Launcher {
  private static final Logger LOG = LoggerFactory.getLogger(Observer.class);
  private static final int BACKLOG = 1_000;

  private final StateDirectoryClient directory;
  private final Decider decider;
  private final NodeMetrics metrics;
  private final ExecutorService worker =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(BACKLOG),
          Background.threads("crossfade-observer"),
          (task, pool) -> LOG.warn("Observe only: too far behind, so one application is skipped"));

  Observer(StateDirectoryClient directory, Decider decider, NodeMetrics metrics) {
    this.directory = directory;
    this.decider = decider;
    this.metrics = metrics;
  }

  @Override
  public Script prepare(Launch launch) {
    if (launch.holdsMasterToken() && launch.attempt() == 1) {
      Launch snapshot = launch.snapshot();
      worker.execute(
          Background.logged("Observing " + launch.application(), () -> observe(snapshot)));
    }
    return Script.unchanged(launch);
  }

  private void observe(Launch launch) throws IOException {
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
