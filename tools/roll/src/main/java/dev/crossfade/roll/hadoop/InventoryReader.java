package dev.crossfade.roll.hadoop;

import static java.util.Collections.emptyList;
import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.NameNodeBeans;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.LivenessWatch;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;

/** Adds to a {@link LiveCluster} what a plan needs: racks, ids, and proof of what is down. */
final class InventoryReader {
  /** Longer than a DataNode that has just died counts as heard, with the default heartbeat. */
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private static final long POLL_MILLIS = 500;

  private final ClusterAdmin admin;
  private final MasterList masters;
  private final Predicate<RollMember> chosen;
  private final Inventory cluster = new Inventory();
  private final LiveCluster live;

  /** It takes the masters' word for all daemons except the chosen. */
  InventoryReader(ClusterAdmin admin, MasterList masters, Predicate<RollMember> chosen) {
    this.admin = admin;
    this.masters = masters;
    this.chosen = chosen;
    this.live = masters.find();
  }

  Inventory read(DataNodeList dataNodes, NodeManagerList nodeManagers) throws IOException {
    addMasters();
    for (String service : live.leaderless()) {
      cluster.gaps.add("no single " + service + " is active, so its workers are unknown");
    }
    if (!cluster.gaps.isEmpty()) {
      live.unreachable().forEach((daemon, why) -> cluster.gaps.add(daemon + ": " + why));
    }
    Reasons.attempt(() -> addHdfs(dataNodes))
        .ifPresent(why -> cluster.gaps.add("the DataNodes are unknown: " + why));
    Reasons.attempt(() -> addYarn(nodeManagers))
        .ifPresent(why -> cluster.gaps.add("the NodeManagers are unknown: " + why));
    // One that has come back on another port is listed twice.
    cluster.dead.removeIf(cluster.members::contains);
    dropSilentWorkers();
    return cluster;
  }

  private void addMasters() throws IOException {
    LivenessWatch watch = watch(masters.all());
    cluster.unreachable.putAll(watch.unknown());
    for (RollMember master : masters.all()) {
      // A ZKFC cannot tell its version, and counts as its NameNode's.
      boolean isController = master.role == Role.FAILOVER_CONTROLLER;
      Optional<LiveDaemon> found = live.at(isController ? Role.NAME_NODE : master.role, master.id);
      boolean isUp = !watch.down().contains(master) && !cluster.unreachable.containsKey(master);
      RollMember member = master.running(isUp ? versionOf(found) : "");
      boolean isObserver = !isController && found.filter(it -> live.is(it, "observer")).isPresent();
      cluster.members.add(isObserver ? member.asObserver() : member);
      if (isUp && !found.isPresent() && !isController && chosen.test(master)) {
        Reasons.attempt(() -> masters.requireIdentity(master))
            .ifPresent(why -> cluster.unreachable.put(master, "it does not answer: " + why));
      }
      if (found.filter(live.active(master.role)::contains).isPresent()) {
        cluster.active.add(master);
      }
    }
    dropOptionalMasters(watch.down());
  }

  private void dropOptionalMasters(List<RollMember> allDown) {
    for (RollMember down : allDown) {
      if (cluster.isOptional(down)) {
        cluster.members.remove(down);
      } else if (down.role == Role.ROUTER) {
        // Like a worker, it is one of many, and may have been stopped for good.
        cluster.members.remove(down);
        cluster.dead.add(down);
      }
    }
    cluster.members.removeIf(
        member -> member.role == Role.ROUTER && cluster.unreachable.containsKey(member));
  }

  private static String versionOf(Optional<LiveDaemon> daemon) {
    return daemon.map(found -> found.version().toString()).orElse("");
  }

  /** Only the NameNode's RPC tells a DataNode's UUID and rack on every release. */
  private void addHdfs(DataNodeList dataNodes) throws IOException {
    for (LiveDaemon nameNode : live.all(Role.NAME_NODE)) {
      cluster.committed |= nameNode.endpoint().settings().isCommitted();
    }
    for (LiveDaemon nameNode : live.active(Role.NAME_NODE)) {
      cluster.missingBlocks += nameNode.status().path("NumberOfMissingBlocks").asLong();
    }
    Map<String, List<String>> nameServices = nameServicesByDataNode();
    for (RollMember nameNode : activeNameNodes()) {
      List<DatanodeInfo> nodes = dataNodes.refresh(nameNode);
      // The hosts file may list the nodes of all subclusters.
      Predicate<DatanodeInfo> isLive =
          node ->
              nameServices
                  .getOrDefault(DataNodeList.addressOf(node), emptyList())
                  .contains(nameNode.group);
      boolean hasDomains =
          nodes.stream().filter(isLive).allMatch(node -> node.getUpgradeDomain() != null);
      for (DatanodeInfo node : nodes) {
        List<String> served = nameServices.getOrDefault(DataNodeList.addressOf(node), emptyList());
        RollMember member = memberOf(node, served, hasDomains);
        if (isLive.test(node)) {
          cluster.members.add(member);
        } else if (served.isEmpty() && !cluster.dead.contains(member)) {
          cluster.dead.add(member);
        }
      }
    }
  }

  private List<RollMember> activeNameNodes() {
    return masters.all(Role.NAME_NODE).stream().filter(cluster.active::contains).collect(toList());
  }

  private Map<String, List<String>> nameServicesByDataNode() throws IOException {
    Map<String, List<String>> served = new HashMap<>();
    for (RollMember nameNode : activeNameNodes()) {
      JsonNode info = live.at(Role.NAME_NODE, nameNode.address).get().status();
      NameNodeBeans.liveNodesIn(info)
          .fieldNames()
          .forEachRemaining(
              node -> served.computeIfAbsent(node, first -> new ArrayList<>()).add(nameNode.group));
    }
    return served;
  }

  private RollMember memberOf(DatanodeInfo node, List<String> served, boolean hasDomains) {
    String address = DataNodeList.addressOf(node);
    return new RollMember(
        Role.DATA_NODE,
        served.size() == masters.nameServices().size() ? "" : String.join(",", served),
        node.getHostName(),
        address,
        // One that is only in the hosts file has no UUID.
        Objects.toString(node.getDatanodeUuid(), "").isEmpty() ? address : node.getDatanodeUuid(),
        Objects.toString(hasDomains ? node.getUpgradeDomain() : node.getNetworkLocation(), ""),
        versionOf(live.at(Role.DATA_NODE, address)));
  }

  private void addYarn(NodeManagerList nodeManagers) throws IOException {
    for (LiveDaemon node : live.all(Role.NODE_MANAGER)) {
      (NodeManagerList.isRunning(node.status()) ? cluster.members : cluster.dead)
          .add(
              RollMember.at(Role.NODE_MANAGER, "", node.address())
                  .in(node.status().path("Rack").asText())
                  .running(node.version().toString()));
    }
    if (live.lostNodeManagers() > 0) {
      nodeManagers
          .lost()
          .forEach(
              lost ->
                  cluster.dead.add(RollMember.at(Role.NODE_MANAGER, "", lost.getHttpAddress())));
    }
  }

  /** The masters take ten minutes to notice. */
  private void dropSilentWorkers() throws IOException {
    LivenessWatch watch =
        watch(cluster.members.stream().filter(member -> member.role.isWorker()).collect(toList()));
    Map<RollMember, String> unknown = watch.unknown();
    for (RollMember worker : watch.down()) {
      if (worker.role == Role.DATA_NODE) {
        cluster.dead.add(worker);
      } else {
        unknown.put(
            worker,
            "its port refuses this host, yet the ResourceManager lists it. If it has just died,"
                + " the ResourceManager drops it within ten minutes");
      }
    }
    cluster.unreachable.putAll(unknown);
    unknown.keySet().forEach(cluster.members::remove);
    watch.down().forEach(cluster.members::remove);
  }

  private LivenessWatch watch(Collection<RollMember> members) throws IOException {
    List<RollMember> watched = members.stream().filter(chosen).collect(toList());
    LivenessWatch watch = new LivenessWatch(admin, watched, TIMEOUT, Ticker.REAL.millis());
    while (!watch.poll(Ticker.REAL.millis())) {
      Ticker.REAL.sleep(POLL_MILLIS);
    }
    return watch;
  }
}
