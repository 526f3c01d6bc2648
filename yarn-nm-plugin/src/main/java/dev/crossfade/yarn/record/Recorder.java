package dev.crossfade.yarn.record;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.journal.JournalWriter;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.state.HoldStore;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.RecordQuota;
import dev.crossfade.selector.state.StateDirectory;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.node.NodeSettings;
import dev.crossfade.yarn.pin.ClusterClients;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The work of a node for as long as it is a recorder. Each recorder collects every finished
 * application. The first writes them, and the others write only what has waited too long.
 */
final class Recorder {
  private static final Logger LOG = LoggerFactory.getLogger(Recorder.class);

  /** An hour by default. */
  private static final int INTERVALS_PER_MERGE = 360;

  private static final int INTERVALS_PER_RANK = 2;

  private final NodeSettings settings;
  private final ClusterClients clients;
  private final NodeMetrics metrics;
  private final FinishedApplications finished = new FinishedApplications();
  private final WaitingRecords waiting = new WaitingRecords();
  private final HoldKeeper holds;
  private final RecordQuota quota;
  private @Nullable JournalWriter journal;
  private volatile long polledAt = System.nanoTime();

  Recorder(NodeSettings settings, ClusterClients clients, NodeMetrics metrics) {
    this.settings = settings;
    this.clients = clients;
    this.metrics = metrics;
    this.holds = new HoldKeeper(settings.guardOff);
    this.quota = new RecordQuota(clients.conf);
  }

  /** Needs no HDFS. What is already waiting can be written without a ResourceManager. */
  synchronized void collect() {
    polledAt = System.nanoTime();
    // Before the poll, which also brings applications that have their record.
    metrics.recordsWaiting.set(waiting.size());
    try {
      int dropped = waiting.addAll(finished.poll(clients.resourceManager()));
      if (dropped > 0) {
        metrics.recordsDropped.incr(dropped);
        LOG.error("Dropped {} records, as {} are waiting to be written", dropped, waiting.size());
      }
    } catch (IOException | CrossfadeException | IllegalArgumentException e) {
      LOG.warn("Cannot ask the ResourceManager for finished applications: {}", e.toString());
    }
  }

  boolean hasCollectedWithin(Duration time) {
    return System.nanoTime() - polledAt < time.toNanos();
  }

  /**
   * Writes what is this node's turn to write.
   *
   * @param rank the number of recorders that go before this one
   */
  void write(StateDirectory state, int rank) throws IOException {
    if (journal == null) {
      journal = new JournalWriter(state, settings.recordRetention);
    }
    Duration turn = settings.recordInterval.multipliedBy((long) rank * INTERVALS_PER_RANK);
    journal.catchUp();
    waiting.retain(journal::lacks);
    List<ApplicationRecord> batch = withPins(waiting.dueAfter(turn), new PinStore(state));
    journal.sealAfter(settings.recordInterval.multipliedBy(INTERVALS_PER_MERGE).plus(turn));
    if (!batch.isEmpty()) {
      quota.requireRoomIn(state);
      holds.review(batch, journal.guard(), new HoldStore(state));
      metrics.recordsWritten.incr(journal.append(batch));
      waiting.retain(journal::lacks);
    }
  }

  /** Each pin is read once, and even while HDFS refuses writes, so before it is cleaned up. */
  private static List<ApplicationRecord> withPins(List<WaitingRecords.Waiting> due, PinStore pins)
      throws IOException {
    for (WaitingRecords.Waiting one : due) {
      if (!one.pinRead) {
        try {
          pins.find(PinStore.parseApplicationId(one.record.application()).get())
              .ifPresent(pin -> one.record = one.record.with(pin.decision()));
        } catch (CrossfadeException unreadable) {
          LOG.warn("Recording an application without its runtime: {}", unreadable.getMessage());
        }
        one.pinRead = true;
      }
    }
    return due.stream().map(one -> one.record).collect(toList());
  }
}
