package dev.crossfade.yarn.pin;

import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.state.Pin;
import dev.crossfade.selector.state.PinStore;
import dev.crossfade.yarn.node.NodeMetrics;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Looks at the state directory in the background. It writes the pins and the policy that this node
 * holds and the directory lacks, and learns whether the NameNode or the ResourceManager refuses
 * this node.
 */
public final class StateDirectoryMonitor {
  private static final Logger LOG = LoggerFactory.getLogger(StateDirectoryMonitor.class);

  private final StateDirectoryClient directory;
  private final LocalPinCache known;
  private final CurrentPolicy policy;
  private final StateCheckInterval period;
  private final NodeMetrics metrics;

  private volatile Optional<String> directoryRefusal = Optional.empty();
  private volatile Optional<String> resourceManagerRefusal = Optional.empty();
  private long due = System.nanoTime();
  private boolean failing;

  public StateDirectoryMonitor(
      StateDirectoryClient directory,
      LocalPinCache known,
      CurrentPolicy policy,
      StateCheckInterval period,
      NodeMetrics metrics) {
    this.directory = directory;
    this.known = known;
    this.policy = policy;
    this.period = period;
    this.metrics = metrics;
  }

  /** Why new applications fail on this node. A server that does not answer does not count. */
  public Optional<String> refusal() {
    return directoryRefusal.isPresent() ? directoryRefusal : resourceManagerRefusal;
  }

  /** To be called once in {@link StateCheckInterval#SHORTEST}. Most calls find nothing due. */
  public synchronized void check() {
    long now = System.nanoTime();
    Optional<String> before = refusal();
    if (now - due < 0
        && !before.isPresent()
        && directory.isChecked()
        && known.unconfirmedIn(directory.generation()).isEmpty()) {
      return;
    }
    checkDirectory();
    due = now + checkResourceManager().toNanos();
    metrics.newApplicationsRefused(refusal().isPresent());
    if (!refusal().equals(before)) {
      refusal().ifPresent(cause -> LOG.error("This node cannot start new applications: {}", cause));
    }
  }

  private void checkDirectory() {
    Optional<String> found = directoryRefusal;
    try {
      long generation = directory.metadata().generations().last();
      found = Optional.empty();
      for (Map.Entry<ApplicationId, Pin> pin : known.unconfirmedIn(generation).entrySet()) {
        Pin holding =
            directory.call(state -> restore(pin.getKey(), pin.getValue(), new PinStore(state)));
        known.confirm(pin.getKey(), holding, generation);
      }
      policy.synchronize();
      failing = false;
    } catch (CrossfadeException refusal) {
      found = Optional.ofNullable(refusal.getMessage());
    } catch (IOException | IllegalArgumentException e) {
      if (e.getCause() instanceof CrossfadeException) {
        found = Optional.ofNullable(e.getCause().getMessage());
      } else if (!failing) {
        LOG.warn("Cannot bring the state directory up to date yet: {}", e.toString());
      }
      failing = true;
    }
    directoryRefusal = found;
  }

  /** Returns the pin that holds. */
  private Pin restore(ApplicationId application, Pin own, PinStore store) throws IOException {
    try {
      Optional<Pin> present = store.find(application);
      Pin holding = present.isPresent() ? present.get() : store.pinIfAbsent(application, own);
      if (!holding.decision().runtime().equals(own.decision().runtime())) {
        LOG.error(
            "{} ran here on {}, but is now pinned to {}. Submit it again",
            application,
            own.decision().runtime(),
            holding.decision());
      } else if (!present.isPresent()) {
        metrics.pinsRestored.incr();
        LOG.info("Wrote the missing pin of {}", application);
      }
      return holding;
    } catch (CrossfadeException unreadable) {
      // One application's damaged pin is no fault of the node.
      LOG.warn("Skipping a pin that cannot be read: {}", unreadable.getMessage());
      return own;
    }
  }

  /** Returns the time until the next look. */
  private Duration checkResourceManager() {
    try {
      Duration next = period.get();
      resourceManagerRefusal = Optional.empty();
      return next;
    } catch (CrossfadeException refusal) {
      resourceManagerRefusal = Optional.ofNullable(refusal.getMessage());
    } catch (IOException | IllegalArgumentException unreachable) {
      LOG.debug("The cluster's size is not known yet", unreachable);
    }
    return StateCheckInterval.SHORTEST;
  }
}
