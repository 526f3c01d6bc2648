package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinMetadata;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.RemoteFailures;
import dev.crossfade.yarn.launch.PendingLaunch;
import dev.crossfade.yarn.node.NodeMetrics;
import java.io.IOException;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Pins an application that has no pin in the state directory. One that already runs may have a pin
 * all the same, on the nodes where it runs: the directory may have lost it, or taken no writes.
 */
public final class PinCreator {
  private static final Logger LOG = LoggerFactory.getLogger(PinCreator.class);

  private final StateDirectoryClient directory;
  private final LocalPinCache known;
  private final RuntimeDecider decider;
  private final PinCleaner cleaner;
  private final StateCheckInterval period;
  private final NodeMetrics metrics;

  private volatile boolean writesRefused;
  private volatile long writesResumedAt = System.nanoTime() - TimeUnit.DAYS.toNanos(1);
  private volatile long nothingFreedAt = writesResumedAt;

  public PinCreator(
      StateDirectoryClient directory,
      LocalPinCache known,
      RuntimeDecider decider,
      PinCleaner cleaner,
      StateCheckInterval period,
      NodeMetrics metrics) {
    this.directory = directory;
    this.known = known;
    this.decider = decider;
    this.cleaner = cleaner;
    this.period = period;
    this.metrics = metrics;
  }

  /** Returns the pin that holds, which the node then knows. */
  Pin decideAndPin(PendingLaunch launch) throws IOException {
    PinMetadata metadata = directory.metadata();
    Decision decision =
        decider.decide(
            launch,
            evidence -> {
              requireNoLostPin(launch, metadata);
              Decision unpinned = decider.decideUnpinned(launch, evidence);
              requireNoUnwrittenPin(unpinned, metadata);
              return unpinned;
            });
    Pin proposed = new Pin(decision, directory.cluster());
    Pin pin = proposed;
    long generation = metadata.generations().last();
    try {
      pin = write(launch, proposed);
      noteWrite();
    } catch (IOException e) {
      if (!RemoteFailures.refusesWrites(e)) {
        throw e;
      }
      writesRefused = true;
      if (!holdsWithoutPin(launch, decision, metadata)) {
        throw e;
      }
      LOG.warn(
          "HDFS does not accept writes now, so the pin of {} will be written later",
          launch.application());
      generation = LocalPinCache.UNCONFIRMED;
    }
    if (pin.encode().equals(proposed.encode())) {
      metrics.decided(decision.runtime());
      LOG.info("Pinned {} to {}", launch.application(), decision);
    }
    known.remember(launch.application(), pin, generation);
    return pin;
  }

  /**
   * A directory that is younger than the application is a first one, or follows one that was lost.
   * Only the nodes that knew the lost one can tell, so they are given time.
   */
  private void requireNoLostPin(PendingLaunch launch, PinMetadata metadata) throws IOException {
    long created = metadata.generations().last();
    // A time far ahead counts as long ago, so that one wrong clock cannot stop all applications
    // that have no pin.
    boolean settled = period.isSettledAfter(Math.abs(System.currentTimeMillis() - created));
    if (settled && metadata.generations().size() == 1) {
      return;
    }
    long startTime = decider.reportOf(launch).getStartTime();
    if (metadata.mayHaveLostPinOf(startTime)) {
      throw new LaunchDelayException(
          String.format(
              "The state directory lost its pins before %s, and no node has written back this"
                  + " application's. Start the NodeManagers that ran it, or submit it again",
              Instant.ofEpochMilli(metadata.generations().higher(startTime))));
    }
    if (startTime < created && !settled) {
      throw new LaunchDelayException(
          "The state directory is newer than the application, so another node may still restore the"
              + " pin that records its runtime");
    }
  }

  /**
   * Another node may hold a pin that it could not write, which is to the runtime that all nodes
   * give unpinned applications.
   */
  private void requireNoUnwrittenPin(Decision unpinned, PinMetadata metadata) throws IOException {
    if (matchesUnpinnedRuntime(unpinned, metadata)
        || !directory.unpinnedRuntime.filter(metadata::isUnpinnedRuntimeOfAllNodes).isPresent()) {
      return;
    }
    if (writesRefused) {
      directory.call(PinStore::new).probeWrite();
      noteWrite();
    }
    if (!period.isSettledAfter(millisSince(writesResumedAt))) {
      throw new LaunchDelayException(
          "HDFS did not accept writes until just now, so another node may still write the pin that"
              + " records its runtime");
    }
  }

  private Pin write(PendingLaunch launch, Pin pin) throws IOException {
    StateDirectoryClient.Call<Pin> write =
        state -> new PinStore(state).pinIfAbsent(launch.application(), pin);
    try {
      return directory.call(write);
    } catch (IOException e) {
      if (RemoteFailures.isOverQuota(e) && freeQuota()) {
        return directory.call(write);
      }
      throw e;
    }
  }

  /** A search asks about every pin, so one that found nothing is not repeated at once. */
  private boolean freeQuota() throws IOException {
    if (millisSince(nothingFreedAt) < period.get().toMillis()) {
      return false;
    }
    boolean found = cleaner.freeQuota();
    if (!found) {
      nothingFreedAt = System.nanoTime();
    }
    return found;
  }

  private void noteWrite() {
    if (writesRefused) {
      writesResumedAt = System.nanoTime();
      writesRefused = false;
    }
  }

  /** Whether any node that finds no pin comes to the same runtime, also for a later attempt. */
  private boolean holdsWithoutPin(PendingLaunch launch, Decision decision, PinMetadata metadata)
      throws IOException {
    try {
      // Another node could not tell from a task that the job is an old one.
      return !decision.hasHadoop2Client()
          && !decision.oldLibraries().isPresent()
          && matchesUnpinnedRuntime(decision, metadata)
          && matchesUnpinnedRuntime(decider.decideUnpinned(launch, ""), metadata);
    } catch (CrossfadeException wouldBeRefused) {
      return false;
    }
  }

  /** Whether this is the runtime that all nodes give to applications with no pin. */
  private boolean matchesUnpinnedRuntime(Decision decision, PinMetadata metadata) {
    return directory
        .unpinnedRuntime
        .filter(runtime -> runtime.name().equals(decision.runtime()))
        .filter(metadata::isUnpinnedRuntimeOfAllNodes)
        .isPresent();
  }

  private static long millisSince(long nanoTime) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
  }
}
