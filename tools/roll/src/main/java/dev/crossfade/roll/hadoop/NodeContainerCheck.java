package dev.crossfade.roll.hadoop;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.ResourceManagerPages;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ContainerCheck;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/**
 * Takes any new container as the proof, the roll's own or one of the site's. Both are needed: an
 * idle cluster has none of the site's, and a full node or a banned user gets none of the roll's.
 */
final class NodeContainerCheck implements ContainerCheck {
  /** After so many with no change on any node, the scheduler has nothing that it can place. */
  private static final int QUIET_HEARTBEATS = 15;

  /** Fewer may be the fault of one job. */
  private static final int SITE_FAILURES = 3;

  private final DaemonPoller poller;
  private final YarnMasters managers;
  private final ContainerProbe probe;
  private final long quietMillis;
  private final Map<RollMember, SiteContainers> siteContainers = new HashMap<>();
  private String lastLoad = "";
  private long lastChange;

  NodeContainerCheck(Configuration conf, DaemonPoller poller, YarnMasters managers, Limits limits) {
    this.poller = poller;
    this.managers = managers;
    this.probe = new ContainerProbe(conf, limits);
    this.quietMillis =
        QUIET_HEARTBEATS
            * conf.getLong(
                YarnConfiguration.RM_NM_HEARTBEAT_INTERVAL_MS,
                YarnConfiguration.DEFAULT_RM_NM_HEARTBEAT_INTERVAL_MS);
  }

  @Override
  public Map<RollMember, Result> poll(Collection<RollMember> nodes) throws IOException {
    List<JsonNode> all = managers.nodes();
    Map<RollMember, JsonNode> listed = new HashMap<>();
    for (RollMember node : nodes) {
      all.stream()
          .filter(entry -> ResourceManagerPages.addressOf(entry).equals(node.address))
          .filter(NodeManagerList::isRunning)
          .forEach(entry -> listed.put(node, entry));
    }
    boolean hasNewNodes = !siteContainers.keySet().containsAll(listed.keySet());
    boolean isStarting = probe.isStarting();
    probe.advance(listed.values());
    String load =
        all.stream().map(entry -> entry.path("UsedMemoryMB").asText()).collect(joining(" "));
    if (!load.equals(lastLoad) || hasNewNodes || isStarting) {
      lastLoad = load;
      lastChange = Ticker.REAL.millis();
    }
    Map<RollMember, Result> results = new HashMap<>();
    for (RollMember node : nodes) {
      try {
        JsonNode entry = listed.get(node);
        if (entry == null) {
          throw new IOException("the ResourceManager no longer lists it as running");
        }
        results.put(node, judge(node, probe.on(entry)));
      } catch (IOException e) {
        results.put(node, new Result(Outcome.UNDECIDED, Reasons.of(e)));
      }
    }
    return results;
  }

  private Result judge(RollMember node, ContainerProbe.Node own) throws IOException {
    long now = Ticker.REAL.millis();
    if (own.hasRun || siteContainersOf(node).hasOneRun(now)) {
      return new Result(Outcome.RAN, "");
    }
    if (own.isRunning) {
      return new Result(Outcome.UNDECIDED, "the roll's container on it does not end");
    }
    SiteContainers site = siteContainersOf(node);
    boolean isQuiet = now - lastChange > quietMillis && !site.hasCandidate(now);
    long failed = site.failed() - own.attempts;
    if (!own.failure.isEmpty()) {
      // The fault may be the roll's own, so the site's containers get their chance.
      return new Result(
          isQuiet || failed >= SITE_FAILURES ? Outcome.FAILED : Outcome.UNDECIDED, own.failure);
    }
    if (failed >= SITE_FAILURES) {
      return new Result(
          Outcome.UNDECIDED, failed + " containers have failed on it, and none has run");
    }
    String obstacle = own.obstacle.isEmpty() ? probe.problem() : own.obstacle;
    return new Result(
        isQuiet ? Outcome.NONE_TO_COME : Outcome.NONE_YET,
        obstacle.isEmpty() ? "the scheduler has no room for one there" : obstacle);
  }

  private SiteContainers siteContainersOf(RollMember node) throws IOException {
    SiteContainers known = siteContainers.get(node);
    if (known == null) {
      known = new SiteContainers(poller.web(Role.NODE_MANAGER, node.address));
      siteContainers.put(node, known);
    }
    return known;
  }

  @Override
  public void close() {
    probe.close();
  }
}
