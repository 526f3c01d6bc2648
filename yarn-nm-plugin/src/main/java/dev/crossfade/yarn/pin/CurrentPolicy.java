package dev.crossfade.yarn.pin;

import static java.util.stream.Collectors.toList;

import dev.crossfade.selector.policy.Policy;
import dev.crossfade.selector.policy.Rule;
import dev.crossfade.selector.state.PolicyStore;
import dev.crossfade.selector.state.PublishedPolicy;
import dev.crossfade.yarn.node.NodeMetrics;
import dev.crossfade.yarn.node.NodeSettings;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.fs.FileStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The policy in force. No decision uses one that was replaced more than 2 s before. A published
 * policy ends only by a later revision, and never by the loss of its file.
 */
public final class CurrentPolicy {
  private static final Logger LOG = LoggerFactory.getLogger(CurrentPolicy.class);

  private final ClusterClients clients;
  private final Policy local;
  private final Set<String> runtimes;
  private final LocalStateCopy copy;
  private final NodeMetrics metrics;
  private volatile Reading latest;

  public CurrentPolicy(
      ClusterClients clients, NodeSettings settings, LocalStateCopy copy, NodeMetrics metrics) {
    this.clients = clients;
    this.local = settings.localPolicy;
    this.runtimes = settings.runtimes.names();
    this.copy = copy;
    this.metrics = metrics;
    this.latest =
        new Reading(
            copy.readPolicy(runtimes),
            Collections.emptyList(),
            System.nanoTime() - PolicyStore.MAX_AGE.toNanos());
  }

  /** Takes no lock: launches must not queue behind a call that hangs. */
  Reading get() throws IOException {
    Reading reading = latest;
    return System.nanoTime() - reading.time < PolicyStore.MAX_AGE.toNanos() ? reading : read();
  }

  /** Brings this node's copy up to date, or the state directory if that has lost the revision. */
  void synchronize() throws IOException {
    PublishedPolicy published = reread();
    if (published.isLost()) {
      clients.policies().restore(published.inForce().get());
      LOG.warn("Restored revision {} of the published policy", published.revision());
    }
  }

  PublishedPolicy reread() throws IOException {
    return read().published;
  }

  private Reading read() throws IOException {
    long now = System.nanoTime();
    PublishedPolicy before = latest.published;
    PublishedPolicy published;
    List<FileStatus> files;
    try {
      files = clients.policies().list();
      published = clients.policies().refresh(before, files);
    } catch (IOException e) {
      throw clients.stateDirectory().explained(ClusterClients.daemonName(), e);
    }
    Reading reading = new Reading(published, files, now);
    latest = reading;
    if (published != before) {
      logChange(published);
      published.inForce().ifPresent(copy::keepPolicy);
    }
    return reading;
  }

  private void logChange(PublishedPolicy published) {
    metrics.policyRead(published);
    published
        .refusals()
        .forEach(refusal -> LOG.error("Cannot use the published policy {}", refusal));
    List<Rule> skipped =
        published.policy().orElse(local).rules().stream()
            .filter(rule -> !runtimes.contains(rule.runtime()))
            .collect(toList());
    metrics.policyRulesSkipped.set(skipped.size());
    if (!skipped.isEmpty()) {
      LOG.error(
          "Skipping {} of the published policy's rules, as this node lacks their runtime. The first"
              + " is: {}",
          skipped.size(),
          skipped.get(0));
    }
    if (published.isLost()) {
      LOG.error(
          "Revision {} of the published policy is gone from the state directory, and stays in"
              + " force. To end it, run 'crossfade policy withdraw'",
          published.revision());
    } else if (published.policy().isPresent()) {
      LOG.info("Using revision {} of the published policy", published.revision());
    } else {
      LOG.info("No policy is published. Using the one in this NodeManager's configuration");
    }
  }

  /** What one look at the state directory has shown. */
  final class Reading {
    private final PublishedPolicy published;
    private final long time;

    /** It also shows whether the holds have changed. */
    final List<FileStatus> files;

    private Reading(PublishedPolicy published, List<FileStatus> files, long time) {
      this.published = published;
      this.files = files;
      this.time = time;
    }

    Policy policy() {
      return published.policy().orElse(local);
    }

    /** 0 for the local policy. */
    long revision() {
      return published.policy().isPresent() ? published.revision() : 0;
    }
  }
}
