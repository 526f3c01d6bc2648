package dev.crossfade.yarn.pin;

import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.yarn.node.NodeMetrics;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The policy in force. It is checked when a decision needs it rather than on a timer, so idle nodes
 * cost the NameNode nothing, and no decision uses one that was replaced more than 2 s before.
 */
final class CurrentPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(CurrentPolicy.class);
  private static final Duration MAX_AGE = Duration.ofSeconds(2);

  private final Masters masters;
  private final Policy local;
  private final NodeMetrics metrics;
  private volatile Reading latest =
      new Reading(PublishedPolicy.NONE, System.nanoTime() - MAX_AGE.toNanos());

  CurrentPolicy(Masters masters, Policy local, NodeMetrics metrics) {
    this.masters = masters;
    this.local = local;
    this.metrics = metrics;
  }

  /** Takes no lock: launches must not queue behind a call that hangs. */
  Policy get() throws IOException {
    Reading reading = latest;
    long now = System.nanoTime();
    if (now - reading.time >= MAX_AGE.toNanos()) {
      PublishedPolicy published = masters.policies().refresh(reading.published);
      if (published != reading.published) {
        announce(published);
      }
      reading = new Reading(published, now);
      latest = reading;
    }
    return reading.published.policy().orElse(local);
  }

  private void announce(PublishedPolicy published) {
    metrics.policyRead(published);
    published.refusals().forEach(refusal -> LOG.error("Refused the published policy {}", refusal));
    LOG.info(
        "Using {}",
        published.policy().isPresent()
            ? "revision " + published.revision() + " of the published policy"
            : "the local policy");
  }

  private static final class Reading {
    final PublishedPolicy published;
    final long time;

    Reading(PublishedPolicy published, long time) {
      this.published = published;
      this.time = time;
    }
  }
}
