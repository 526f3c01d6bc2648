package dev.crossfade.yarn.record;

import dev.crossfade.selector.state.RecorderStore;
import dev.crossfade.selector.state.StateDirectory;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.node.NodeSettings;
import dev.crossfade.yarn.pin.ClusterClients;
import dev.crossfade.yarn.pin.StateDirectoryClient;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes this node a {@link Recorder} while the cluster has too few. It only limits the load: the
 * records stay right however many nodes take themselves for recorders.
 */
public final class RecorderElection {
  private static final Logger LOG = LoggerFactory.getLogger(RecorderElection.class);

  private static final int RECORDERS = 3;
  private static final int INTERVALS_UNTIL_DEAD = 6;

  private final NodeSettings settings;
  private final ClusterClients clients;
  private final StateDirectoryClient directory;
  private final NodeMetrics metrics;

  private volatile @Nullable Recorder recorder;
  private long intervalsToSkip;

  public RecorderElection(
      NodeSettings settings,
      ClusterClients clients,
      StateDirectoryClient directory,
      NodeMetrics metrics) {
    this.settings = settings;
    this.clients = clients;
    this.directory = directory;
    this.metrics = metrics;
  }

  /** To be called once in each {@code crossfade.record-interval}. */
  public void record() throws IOException {
    Recorder current = recorder;
    if (current != null) {
      current.collect();
    } else if (intervalsToSkip-- > 0) {
      return;
    } else {
      // About one node of the cluster looks for a vacancy in each interval.
      int nodes = Math.max(1, clients.resourceManager().activeNodes());
      intervalsToSkip = ThreadLocalRandom.current().nextLong(2L * nodes - 1);
    }
    StateDirectory state = directory.prepared();
    RecorderStore store = new RecorderStore(state, clients.cluster, settings.nodeKey);
    List<String> live = store.live(settings.recordInterval.multipliedBy(INTERVALS_UNTIL_DEAD));
    int rank = live.indexOf(settings.nodeKey);
    if (current == null) {
      stand(store, live.size(), rank);
      return;
    }
    // Reads go on in safe mode, where every recorder soon looks dead.
    int ahead = rank < 0 ? live.size() : rank;
    try {
      current.write(state, ahead);
    } finally {
      // Otherwise a fault that stops all writes would make every node a recorder in turn.
      if (ahead < RECORDERS) {
        store.renew();
      }
    }
    if (ahead >= RECORDERS) {
      store.leave();
      become(null);
    }
  }

  private void stand(RecorderStore store, int recorders, int rank) throws IOException {
    if (rank >= RECORDERS) {
      store.leave();
    } else if (rank >= 0) {
      store.renew();
      become(new Recorder(settings, clients, metrics));
    } else if (recorders < RECORDERS) {
      // Others may stand at the same moment, so the next listing decides.
      store.renew();
      intervalsToSkip = 0;
    }
  }

  private void become(@Nullable Recorder role) {
    recorder = role;
    metrics.recording.set(role == null ? 0 : 1);
    metrics.recordsWaiting.set(0);
    LOG.info("This node {} finished applications", role == null ? "no longer records" : "records");
  }

  /** For another thread, so that no application is missed while {@link #record} waits for HDFS. */
  public void collectIfOverdue() {
    Recorder current = recorder;
    Duration interval = settings.recordInterval;
    if (current != null && !current.hasCollectedWithin(interval.plus(interval.dividedBy(2)))) {
      current.collect();
    }
  }
}
