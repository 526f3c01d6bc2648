package dev.crossfade.roll.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.Reasons;
import java.io.IOException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.yarn.api.ApplicationClientProtocol;
import org.apache.hadoop.yarn.api.protocolrecords.GetClusterNodesRequest;
import org.apache.hadoop.yarn.api.protocolrecords.GetNewApplicationRequest;
import org.apache.hadoop.yarn.api.records.NodeId;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.client.ClientRMProxy;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.api.ResourceManagerAdministrationProtocol;
import org.apache.hadoop.yarn.server.api.protocolrecords.UpdateNodeResourceRequest;

/** The NodeManagers. One whose containers would not survive its restart is drained first. */
final class NodeManagerList {
  private static final String UNDO_SUBJECT = "capacity ";

  private final Configuration conf;
  private final DaemonPoller poller;
  private final YarnMasters managers;

  NodeManagerList(Configuration conf, DaemonPoller poller, YarnMasters managers) {
    this.conf = conf;
    this.poller = poller;
    this.managers = managers;
  }

  void addTo(Inventory cluster) throws IOException {
    for (JsonNode node : managers.nodes()) {
      RollMember member =
          RollMember.at(Role.NODE_MANAGER, "", YarnMasters.addressOf(node))
              .in(node.path("Rack").asText())
              .running(node.path("NodeManagerVersion").asText());
      (isRunning(node) ? cluster.members : cluster.dead).add(member);
    }
    for (NodeReport lost : reports(NodeState.LOST)) {
      cluster.dead.add(RollMember.at(Role.NODE_MANAGER, "", lost.getHttpAddress()));
    }
    // One that has come back on another port is listed twice.
    cluster.dead.removeIf(cluster.members::contains);
  }

  private static boolean isRunning(JsonNode node) {
    return node.path("State").asText().equals("RUNNING");
  }

  /** It serves once the ResourceManager has a report that its present process made. */
  Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException {
    Map<String, List<JsonNode>> listed =
        managers.nodes().stream().collect(groupingBy(YarnMasters::addressOf));
    return poller.failing(
        members.keySet(),
        member -> {
          Endpoint web = poller.web(Role.NODE_MANAGER, member.address);
          long start = DaemonPoller.ofJvm(web, "StartTime").asLong();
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

  Map<RollMember, String> obstacles(
      List<RollMember> members, Optional<ClusterAdmin.UndoLog> undoLog) throws IOException {
    Set<RollMember> fragile = ConcurrentHashMap.newKeySet();
    Set<RollMember> refusing = ConcurrentHashMap.newKeySet();
    Map<RollMember, String> obstacles =
        poller.failing(
            members,
            member -> {
              if (DaemonProber.probe(member.address).isDown()) {
                refusing.add(member);
              } else if (!keepsContainers(member)) {
                fragile.add(member);
              }
            });
    if (fragile.isEmpty() && refusing.isEmpty()) {
      return obstacles;
    }
    for (NodeReport node : reports(NodeState.RUNNING)) {
      RollMember member = RollMember.at(Role.NODE_MANAGER, "", node.getHttpAddress());
      if (fragile.contains(member)) {
        String reason =
            DaemonPoller.reasonAgainst(member, same -> requireDrained(member, node, undoLog));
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
    Endpoint web = poller.web(Role.NODE_MANAGER, member.address);
    EffectiveSettings settings = web.settings();
    return Boolean.parseBoolean(settings.text(YarnConfiguration.NM_RECOVERY_ENABLED))
        && !settings.text(YarnConfiguration.NM_ADDRESS).endsWith(":0")
        && !settings.text(YarnConfiguration.NM_RECOVERY_SUPERVISED).equalsIgnoreCase("false");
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
      resize(node.getNodeId(), Resource.newInstance(0, 0));
      throw new IOException("it has begun to drain");
    }
    int applications = 0;
    for (JsonNode application :
        poller.web(Role.NODE_MANAGER, member.address).get("/ws/v1/node/apps").at("/apps/app")) {
      applications += application.path("state").asText().matches("NEW|INITING|RUNNING") ? 1 : 0;
    }
    Reasons.require(
        node.getNumContainers() == 0 && applications == 0,
        "it lacks recovery, and has "
            + node.getNumContainers()
            + " containers of "
            + applications
            + " applications");
  }

  /** A restart has mostly brought the capacity back already, perhaps a new one. */
  void revert(String subject, String formerValue) throws IOException {
    String[] size = formerValue.split(" ", -1);
    for (NodeReport node : reports(NodeState.RUNNING)) {
      if (subject.equals(UNDO_SUBJECT + node.getNodeId())
          && node.getCapability().getMemorySize() == 0) {
        resize(
            node.getNodeId(),
            Resource.newInstance(Long.parseLong(size[0]), Integer.parseInt(size[1])));
      }
    }
  }

  private void resize(NodeId node, Resource capacity) throws IOException {
    // A negative time lets the containers that exceed it run on.
    call(
        ResourceManagerAdministrationProtocol.class,
        admin ->
            admin.updateNodeResource(
                UpdateNodeResourceRequest.newInstance(
                    Collections.singletonMap(node, ResourceOption.newInstance(capacity, -1)))));
  }

  void check() throws IOException {
    call(
        ApplicationClientProtocol.class,
        client -> client.getNewApplication(GetNewApplicationRequest.newInstance()));
    Reasons.require(!reports(NodeState.RUNNING).isEmpty(), "no NodeManager is running");
  }

  private List<NodeReport> reports(NodeState state) throws IOException {
    return call(
        ApplicationClientProtocol.class,
        client ->
            client
                .getClusterNodes(GetClusterNodesRequest.newInstance(EnumSet.of(state)))
                .getNodeReports());
  }

  private interface Call<P, T> {
    T sendTo(P protocol) throws IOException, YarnException;
  }

  private <P, T> T call(Class<P> protocol, Call<P, T> call) throws IOException {
    YarnConfiguration own = new YarnConfiguration(conf);
    own.set("hadoop.security.service.user.name.key", conf.get(YarnConfiguration.RM_PRINCIPAL, ""));
    P proxy = ClientRMProxy.createRMProxy(own, protocol);
    try {
      return call.sendTo(proxy);
    } catch (YarnException e) {
      throw new IOException(e);
    } finally {
      RPC.stopProxy(proxy);
    }
  }
}
