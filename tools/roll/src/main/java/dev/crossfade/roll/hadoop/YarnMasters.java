package dev.crossfade.roll.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.ResourceManagerPages;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin.FinishedApplication;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The ResourceManagers. They have no command to hand over, so stopping one is the failover. */
final class YarnMasters {
  private final MasterList masters;
  private final DaemonPoller poller;
  private final long expiryMillis;

  /** The nodes that were registered before a failover, and must come back after it. */
  private final Set<String> awaited = ConcurrentHashMap.newKeySet();

  private volatile long awaitedSince;

  YarnMasters(Configuration conf, DaemonPoller poller, MasterList masters) {
    this.masters = masters;
    this.poller = poller;
    this.expiryMillis =
        conf.getLong(
            YarnConfiguration.RM_NM_EXPIRY_INTERVAL_MS,
            YarnConfiguration.DEFAULT_RM_NM_EXPIRY_INTERVAL_MS);
  }

  boolean exist() {
    return !masters.all(Role.RESOURCE_MANAGER).isEmpty();
  }

  private String stateOf(RollMember manager) {
    try {
      return masters.web(manager).asResourceManager().state();
    } catch (IOException e) {
      return Reasons.of(e);
    }
  }

  RollMember active() throws IOException {
    return MasterList.soleActive(
        "ResourceManagers", masters.all(Role.RESOURCE_MANAGER), this::stateOf);
  }

  List<JsonNode> nodes() throws IOException {
    List<JsonNode> nodes = new ArrayList<>();
    masters.web(active()).asResourceManager().nodeManagers().forEach(nodes::add);
    return nodes;
  }

  void requireServing(RollMember manager) throws IOException {
    String state = stateOf(manager);
    Reasons.require(state.matches("ACTIVE|STANDBY"), state);
    nodes().forEach(node -> awaited.remove(ResourceManagerPages.addressOf(node)));
    // One that cannot be reached is awaited for as long as YARN itself would wait for it.
    boolean isExpired = Ticker.REAL.millis() - awaitedSince > expiryMillis;
    Map<String, Liveness> missing = poller.askAll(awaited, DaemonProber::probe);
    missing.values().removeIf(node -> node.isDown() || (node.isUnknown() && isExpired));
    Reasons.require(missing.isEmpty(), missing.size() + " NodeManagers have not registered again");
    awaited.clear();
  }

  void requireSafeToStop(RollMember manager, Collection<RollMember> stopping) throws IOException {
    List<RollMember> others = masters.all(Role.RESOURCE_MANAGER);
    others.remove(manager);
    Reasons.require(
        others.isEmpty()
            || others.stream()
                .anyMatch(
                    other -> !stopping.contains(other) && stateOf(other).matches("ACTIVE|STANDBY")),
        "no other ResourceManager can take over");
    // With no active one there is no list, and a restart may be what brings one back.
    Reasons.attempt(
        () -> nodes().forEach(node -> awaited.add(ResourceManagerPages.addressOf(node))));
    awaitedSince = Ticker.REAL.millis();
  }

  long runningApplications() throws IOException {
    return exist() ? masters.web(active()).asResourceManager().runningApplications() : 0;
  }

  List<FinishedApplication> finishedApplications(long from, long to) throws IOException {
    List<FinishedApplication> finished = new ArrayList<>();
    if (!exist()) {
      return finished;
    }
    for (JsonNode application :
        masters.web(active()).asResourceManager().finishedApplications(from, to)) {
      if (!application.path("applicationType").asText().equals(ContainerProbe.APPLICATION_TYPE)) {
        boolean hasFailed = application.path("finalStatus").asText().equals("FAILED");
        finished.add(
            new FinishedApplication(
                application.path("id").asText(),
                application.path("finishedTime").asLong(),
                hasFailed,
                hasFailed ? describe(application) : ""));
      }
    }
    return finished;
  }

  private static String describe(JsonNode application) {
    return Printable.quote(application.path("name").asText())
        + " of "
        + application.path("user").asText()
        + " in queue "
        + application.path("queue").asText()
        + ": "
        + Printable.quote(application.path("diagnostics").asText().replaceAll("\\s+", " ").trim());
  }
}
