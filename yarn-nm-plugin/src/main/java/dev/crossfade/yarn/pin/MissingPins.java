package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Decision;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinMetadata;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.selector.state.RemoteFailures;
import dev.crossfade.yarn.launch.Launch;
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
public final class MissingPins {
  private static final Logger LOG = LoggerFactory.getLogger(MissingPins.class);

  private final StateDirectoryClient directory;
  private final KnownPins known;
  private final Decider decider;
  private final PinSweeper sweeper;
  private final CheckPeriod period;
  private final NodeMetrics metrics;

  private volatile boolean writesRefused;
  private volatile long writesResumedAt = System.nanoTime() - TimeUnit.DAYS.toNanos(1);
  private volatile long noRoomFoundAt = writesResumedAt;

  public MissingPins(
      StateDirectoryClient directory,
      KnownPins known,
      Decider decider,
      PinSweeper sweeper,
      CheckPeriod period,
      NodeMetrics metrics) {
    this.directory = directory;
    this.known = known;
    this.decider = decider;
    this.sweeper = sweeper;
    this.period = period;
    this.metrics = metrics;
  }

  /** Returns the pin that holds, which the node then knows. */
  Pin decideAndPin(Launch launch) throws IOException {
    PinMetadata metadata = directory.metadata();
    Decision decision =
        decider.decide(
            launch,
            adoption -> {
              requireNoLostPin(launch, metadata);
              Decision adopted = adoption.decide();
              requireNoUnwrittenPin(adopted, metadata);
              return adopted;
            });
    Pin proposed = new Pin(decision, directory.cluster());
    Pin pin = proposed;
    long generation = metadata.generations().last();
    try {
      pin = write(launch, proposed);
      noteWrite();
    } catch (IOException e) {
      if (!RemoteFailures.takesNoWrites(e)) {
        throw e;
      }
      writesRefused = true;
      if (!holdsWithoutPin(launch, decision, metadata)) {
        throw e;
      }
      LOG.warn("HDFS takes no pin now, so that of {} is written later", launch.application());
      generation = KnownPins.UNCONFIRMED;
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
  private void requireNoLostPin(Launch launch, PinMetadata metadata) throws IOException {
    long created = metadata.generations().last();
    // A time far ahead counts as long ago, so that one wrong clock cannot stop all adoptions.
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
          "The state directory is newer than the application, so a node may yet write its pin");
    }
  }

  /** Another node may hold a pin that it could not write, which is to the common runtime. */
  private void requireNoUnwrittenPin(Decision adopted, PinMetadata metadata) throws IOException {
    if (isCommon(adopted, metadata)
        || !directory.unpinnedRuntime().filter(metadata::allNodesAdopt).isPresent()) {
      return;
    }
    if (writesRefused) {
      directory.call(PinStore::new).probeWrite();
      noteWrite();
    }
    if (!period.isSettledAfter(millisSince(writesResumedAt))) {
      throw new LaunchDelayException(
          "HDFS took no writes just now, so a node may yet write its pin");
    }
  }

  private Pin write(Launch launch, Pin pin) throws IOException {
    StateDirectoryClient.Call<Pin> write =
        folder -> new PinStore(folder).pinIfAbsent(launch.application(), pin);
    try {
      return directory.call(write);
    } catch (IOException e) {
      if (RemoteFailures.isOverQuota(e) && makeRoom()) {
        return directory.call(write);
      }
      throw e;
    }
  }

  /** A search asks about every pin, so one that found nothing is not repeated at once. */
  private boolean makeRoom() throws IOException {
    if (millisSince(noRoomFoundAt) < period.get().toMillis()) {
      return false;
    }
    boolean found = sweeper.makeRoom();
    if (!found) {
      noRoomFoundAt = System.nanoTime();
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
  private boolean holdsWithoutPin(Launch launch, Decision decision, PinMetadata metadata)
      throws IOException {
    try {
      return isCommon(decision, metadata) && isCommon(decider.adopt(launch, ""), metadata);
    } catch (CrossfadeException adoptionWouldFail) {
      return false;
    }
  }

  /** Whether this is the runtime that all nodes give to applications with no pin. */
  private boolean isCommon(Decision decision, PinMetadata metadata) {
    return directory
        .unpinnedRuntime()
        .filter(runtime -> runtime.name().equals(decision.runtime()))
        .filter(metadata::allNodesAdopt)
        .isPresent();
  }

  private static long millisSince(long nanoTime) {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanoTime);
  }
}
