package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.ResourceManagerClient;
import dev.crossfade.yarn.node.NodeMetrics;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Removes the pins of finished applications. Any node may do it, so it does not matter what became
 * of the one that decided; about one node of the cluster does in each period.
 */
public final class PinCleaner {
  private static final Logger LOG = LoggerFactory.getLogger(PinCleaner.class);

  private static final int MAX_REMOVED_FOR_QUOTA = 10;

  private final ClusterClients clients;
  private final StateDirectoryClient directory;
  private final Duration period;
  private final NodeMetrics metrics;

  /** These were found finished one grace period ago. */
  private final Deque<ApplicationId> expired = new ArrayDeque<>();

  public PinCleaner(
      ClusterClients clients,
      StateDirectoryClient directory,
      Duration period,
      NodeMetrics metrics) {
    this.directory = directory;
    this.clients = clients;
    this.period = period;
    this.metrics = metrics;
  }

  /** To be called with one period between the end of a call and the next. */
  public void clean() throws IOException {
    PinStore store = directory.call(PinStore::new);
    for (; !expired.isEmpty(); expired.removeFirst()) {
      if (store.delete(expired.getFirst())) {
        metrics.pinsRemoved.incr();
      }
    }
    if (store.claimCleanup(clients.cluster, period)) {
      for (ApplicationId application : store.listAndDeleteOldDrafts()) {
        if (isOver(application, store)) {
          expired.add(application);
        }
      }
    }
  }

  /**
   * Removes a few pins before their grace period ends, when a new pin would exceed a quota. Says
   * whether it found any.
   */
  boolean freeQuota() throws IOException {
    PinStore store = directory.call(PinStore::new);
    int removed = 0;
    // The oldest come first.
    for (ApplicationId application : store.listAndDeleteOldDrafts()) {
      if (isOver(application, store) && store.delete(application)) {
        metrics.pinsRemoved.incr();
        if (++removed == MAX_REMOVED_FOR_QUOTA) {
          break;
        }
      }
    }
    return removed > 0;
  }

  private boolean isOver(ApplicationId application, PinStore store) throws IOException {
    Optional<ApplicationReport> report = clients.resourceManager().report(application);
    if (report.isPresent()) {
      return ResourceManagerClient.isOver(report.get());
    }
    // Unknown means forgotten if the pin is this cluster's. Another cluster's may still run.
    try {
      return store
          .find(application)
          .filter(pin -> pin.cluster().equals(clients.cluster))
          .isPresent();
    } catch (CrossfadeException unreadable) {
      LOG.warn("Skipping a pin that cannot be read: {}", unreadable.getMessage());
      return false;
    }
  }
}
