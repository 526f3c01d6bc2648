package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.policy.Holds;
import dev.crossfade.selector.state.HoldStore;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The holds in force. They are read only for a decision, and only when they have changed. */
final class CurrentHolds {
  private static final Logger LOG = LoggerFactory.getLogger(CurrentHolds.class);

  /** The read of a file whose blocks are missing takes seconds. */
  private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(30);

  private final ClusterClients clients;
  private volatile HoldStore.Reading known = HoldStore.Reading.NONE;
  private volatile long pausedUntil = System.nanoTime();

  CurrentHolds(ClusterClients clients) {
    this.clients = clients;
  }

  /** Holds that cannot be read fail no launch. The last ones that could be read then apply. */
  Holds in(CurrentPolicy.Reading policy) {
    if (System.nanoTime() - pausedUntil >= 0) {
      try {
        known = new HoldStore(clients.stateDirectory()).refresh(known, policy.files);
      } catch (IOException | CrossfadeException e) {
        pausedUntil = System.nanoTime() + PAUSE_AFTER_FAILURE.toNanos();
        LOG.error("Cannot read the newest holds, so earlier ones apply: {}", e.toString());
      }
    }
    return known.holds;
  }
}
