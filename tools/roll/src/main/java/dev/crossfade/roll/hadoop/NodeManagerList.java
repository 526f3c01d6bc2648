package dev.crossfade.roll.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.rpc.ResourceManagerRpc;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.ForbiddenException;
import dev.crossfade.cluster.web.ResourceManagerPages;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.ContainerCheck;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Reasons;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.conf.YarnConfiguration;

/** The NodeManagers. One whose containers would not survive its restart is drained first. */
final class NodeManagerList {
  private static final String UNDO_SUBJECT = "capacity ";

  private final Configuration conf;
  private final ResourceManagerRpc rpc;
  private final DaemonPoller poller;
  private final YarnMasters managers;

  NodeManagerList(Configuration conf, DaemonPoller poller, YarnMasters managers) {
    this.conf = conf;
    this.rpc = new ResourceManagerRpc(conf);
    this.poller = poller;
    this.managers = managers;
  }

  List<NodeReport> lost() throws IOException {
    return rpc.nodes(NodeState.LOST);
  }

  static boolean isRunning(JsonNode node) {
    return node.path("State").asText().equals("RUNNING");
  }

  /** It serves once the ResourceManager has a report that its present process made. */
  Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException {
    Map<String, List<JsonNode>> listed =
        managers.nodes().stream().collect(groupingBy(ResourceManagerPages::addressOf));
    return poller.failing(
        members.keySet(),
        member -> {
          Endpoint web = poller.web(Role.NODE_MANAGER, member.address);
          long start = web.jvm("StartTime").asLong();
          JsonNode node =
              listed.getOrDefault(member.address, Collections.emptyList()).stream()
                  .filter(entry -> entry.path("LastHealthUpdate").asLong() >= start)
                  .findAny()
                  .orElseThrow(
                      () ->
                          new IOException(
                              "the ResourceManager has not heard from it since its start"));
          Reasons.require(
              isRunning(node),
              "it is " + node.path("State").asText() + ": " + node.path("HealthReport").asText());
          DaemonPoller.requireTarget(
              web, node.path("NodeManagerVersion").asText(), requireNonNull(members.get(member)));
        });
  }

  ContainerCheck checkContainers(Limits limits) {
    return new NodeContainerCheck(conf, poller, managers, limits);
  }

  Map<RollMember, String> obstacles(
      List<RollMember> members, Optional<ClusterAdmin.UndoLog> undoLog) throws IOException {
    Set<RollMember> withoutRecovery = ConcurrentHashMap.newKeySet();
    Set<RollMember> refusing = ConcurrentHashMap.newKeySet();
    Map<RollMember, String> obstacles =
        poller.failing(
            members,
            member -> {
              if (DaemonProber.probe(member.address).isDown()) {
                refusing.add(member);
              } else if (!keepsContainers(member)) {
                withoutRecovery.add(member);
              }
            });
    if (withoutRecovery.isEmpty() && refusing.isEmpty()) {
      return obstacles;
    }
    for (NodeReport node : rpc.nodes(NodeState.RUNNING)) {
      RollMember member = RollMember.at(Role.NODE_MANAGER, "", node.getHttpAddress());
      if (withoutRecovery.contains(member)) {
        String reason = DaemonPoller.failureOf(() -> requireDrained(member, node, undoLog));
        if (!reason.isEmpty()) {
          obstacles.put(member, reason);
        }
      } else if (refusing.contains(member) && node.getNumContainers() > 0) {
        obstacles.put(
            member,
            "its port refuses this host, yet the ResourceManager lists "
                + node.getNumContainers()
                + " containers on it");
      }
    }
    return obstacles;
  }

  /** 2.7 always leaves them running. Later releases need a setting, which the agent turns on. */
  private boolean keepsContainers(RollMember member) throws IOException {
    try {
      EffectiveSettings settings = poller.web(Role.NODE_MANAGER, member.address).settings();
      return recovers(settings::text)
          && !settings.text(YarnConfiguration.NM_RECOVERY_SUPERVISED).equalsIgnoreCase("false");
    } catch (ForbiddenException onlyARestartHelps) {
      // The site files are all there is to go by, and they do not show the agent.
      return recovers(key -> conf.getTrimmed(key, ""))
          && (conf.getBoolean(YarnConfiguration.NM_RECOVERY_SUPERVISED, false) || isOn27(member));
    }
  }

  private static boolean recovers(UnaryOperator<String> settings) {
    return Boolean.parseBoolean(settings.apply(YarnConfiguration.NM_RECOVERY_ENABLED))
        && !settings.apply(YarnConfiguration.NM_ADDRESS).endsWith(":0");
  }

  private boolean isOn27(RollMember member) throws IOException {
    return managers.nodes().stream()
        .anyMatch(
            node ->
                ResourceManagerPages.addressOf(node).equals(member.address)
                    && node.path("NodeManagerVersion").asText().startsWith("2.7."));
  }

  /** With no capacity it gets no new containers. A running job may still need its maps' output. */
  private void requireDrained(
      RollMember member, NodeReport node, Optional<ClusterAdmin.UndoLog> undoLog)
      throws IOException {
    Resource capacity = node.getCapability();
    if (undoLog.isPresent() && capacity.getMemorySize() > 0) {
      undoLog
          .get()
          .record(
              UNDO_SUBJECT + node.getNodeId(),
              capacity.getMemorySize() + " " + capacity.getVirtualCores());
      rpc.resize(node.getNodeId(), Resource.newInstance(0, 0));
      throw new IOException(
          "it now takes no new containers, and the roll waits for the running ones to end");
    }
    int applications = applicationsOn(member);
    Reasons.require(
        node.getNumContainers() == 0 && applications == 0,
        "its containers would not survive a restart, as NodeManager recovery is not set up. It has "
            + node.getNumContainers()
            + " containers of "
            + applications
            + " applications");
  }

  /** Of one that answers with 403, only the ResourceManager's count of containers is known. */
  private int applicationsOn(RollMember member) throws IOException {
    int applications = 0;
    try {
      for (JsonNode application :
          poller.web(Role.NODE_MANAGER, member.address).get("/ws/v1/node/apps").at("/apps/app")) {
        applications += application.path("state").asText().matches("NEW|INITING|RUNNING") ? 1 : 0;
      }
    } catch (ForbiddenException onlyARestartHelps) {
      return 0;
    }
    return applications;
  }

  /** A restart has mostly brought the capacity back already, perhaps a new one. */
  void revert(String subject, String formerValue) throws IOException {
    String[] size = formerValue.split(" ", -1);
    for (NodeReport node : rpc.nodes(NodeState.RUNNING)) {
      if (subject.equals(UNDO_SUBJECT + node.getNodeId())
          && node.getCapability().getMemorySize() == 0) {
        rpc.resize(
            node.getNodeId(),
            Resource.newInstance(Long.parseLong(size[0]), Integer.parseInt(size[1])));
      }
    }
  }

  void check() throws IOException {
    rpc.requestApplicationId();
    Reasons.require(!rpc.nodes(NodeState.RUNNING).isEmpty(), "no NodeManager is running");
  }
}
