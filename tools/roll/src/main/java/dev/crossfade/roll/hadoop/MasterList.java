package dev.crossfade.roll.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** The masters that the site files name, the Routers, and the web server of each. */
final class MasterList {

  private final DaemonPoller poller;
  private final Map<RollMember, Master> masters = new LinkedHashMap<>();
  private final Map<String, Set<RollMember>> journalNodesByService = new HashMap<>();

  MasterList(
      Configuration conf, DaemonPoller poller, List<String> journalNodeWebs, List<Master> routers) {
    this.poller = poller;
    routers.forEach(router -> masters.put(RollMember.of(router), router));
    for (Master master : poller.addresses.masters()) {
      RollMember member = RollMember.of(master);
      masters.put(member, master);
      if (master.role == Role.JOURNAL_NODE) {
        journalNodesByService
            .computeIfAbsent(master.nameService, first -> new LinkedHashSet<>())
            .add(member);
      } else if (master.role == Role.FAILOVER_CONTROLLER) {
        requireAutomatic(conf, "dfs.ha.automatic-failover.enabled", master.nameService, false);
      }
    }
    if (all(Role.RESOURCE_MANAGER).size() > 1) {
      requireAutomatic(conf, "yarn.resourcemanager.ha.automatic-failover.enabled", "", true);
    }
    List<RollMember> journalNodes = all(Role.JOURNAL_NODE);
    if (!journalNodeWebs.isEmpty() && journalNodeWebs.size() != journalNodes.size()) {
      throw new CrossfadeException(
          "the cluster file's `web` must have one address for each of " + journalNodes);
    }
    for (int i = 0; i < journalNodeWebs.size(); i++) {
      RollMember node = journalNodes.get(i);
      masters.put(
          node,
          new Master(node.role, "", node.address, node.id, journalNodeWebs.subList(i, i + 1)));
    }
  }

  /** A roll never forces a NameNode to be active, so it can never make two active. */
  private static void requireAutomatic(
      Configuration conf, String key, String service, boolean byDefault) {
    if (!conf.getBoolean(key + "." + service, conf.getBoolean(key, byDefault))) {
      throw new CrossfadeException("a roll needs automatic failover. Set " + key + "=true");
    }
  }

  LiveCluster find() {
    return LiveCluster.find(masters.values(), poller.web);
  }

  Set<RollMember> all() {
    return masters.keySet();
  }

  List<RollMember> all(Role role) {
    return masters.keySet().stream().filter(member -> member.role == role).collect(toList());
  }

  List<RollMember> all(Role role, String service) {
    return all(role).stream().filter(member -> member.group.equals(service)).collect(toList());
  }

  List<String> nameServices() {
    return all(Role.NAME_NODE).stream().map(member -> member.group).distinct().collect(toList());
  }

  Set<RollMember> journalNodesOf(String service) {
    return journalNodesByService.getOrDefault(service, Collections.emptySet());
  }

  static RollMember soleActive(
      String what, List<RollMember> peers, Function<RollMember, String> stateOf)
      throws IOException {
    Map<RollMember, String> states = new LinkedHashMap<>();
    peers.forEach(peer -> states.put(peer, stateOf.apply(peer)));
    List<RollMember> active = new ArrayList<>(peers);
    active.removeIf(peer -> !"active".equalsIgnoreCase(states.get(peer)));
    Reasons.require(active.size() == 1, active.size() + " " + what + " are active: " + states);
    return active.get(0);
  }

  /** The NameNode of a ZKFC, or the ZKFC of a NameNode. */
  RollMember pairedWith(RollMember member, Role role) throws IOException {
    return all(role).stream()
        .filter(other -> other.id.equals(member.id))
        .findAny()
        .orElseThrow(() -> unknown(member));
  }

  /** A NameNode opens its web port long before its RPC port. */
  Liveness probe(RollMember master) {
    Master known = masters.get(master);
    List<String> others = new ArrayList<>(known == null ? Collections.emptyList() : known.webs);
    others.remove(master.address);
    return DaemonProber.probe(master.address, others);
  }

  Endpoint web(RollMember master) throws IOException {
    return poller.web.endpoint(
        Optional.ofNullable(masters.get(master)).orElseThrow(() -> unknown(master)));
  }

  private static IOException unknown(RollMember master) {
    return new IOException("the site files no longer name " + master);
  }

  /** Throws if it does not answer, or another daemon does. One that is still starting passes. */
  void requireIdentity(RollMember master) throws IOException {
    if (master.role == Role.NAME_NODE) {
      web(master).asNameNode().infoAs(requireNonNull(masters.get(master)));
    } else {
      versionOf(master);
    }
  }

  /** A ZKFC cannot tell, and counts as its NameNode's. */
  String versionOf(RollMember master) throws IOException {
    return master.role == Role.FAILOVER_CONTROLLER
        ? versionOf(pairedWith(master, Role.NAME_NODE))
        : web(master).version(master.role);
  }
}
