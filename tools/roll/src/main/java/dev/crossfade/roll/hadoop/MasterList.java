package dev.crossfade.roll.hadoop;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.topology.SharedEdits;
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
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** The masters that the site files name, and the web server of each. */
final class MasterList {

  private final Configuration conf;
  private final DaemonPoller poller;
  private final Addresses addresses;

  /** For each, the addresses to try. A ZKFC has none. */
  private final Map<RollMember, List<String>> webs = new LinkedHashMap<>();

  private final Map<String, Set<RollMember>> journalNodesByService = new HashMap<>();

  MasterList(Configuration conf, DaemonPoller poller, List<String> journalNodeWebs) {
    this.conf = conf;
    this.poller = poller;
    this.addresses = poller.addresses;
    addresses.nameNodes().forEach(this::addNameService);
    List<RollMember> journalNodes = all(Role.JOURNAL_NODE);
    if (!journalNodeWebs.isEmpty() && journalNodeWebs.size() != journalNodes.size()) {
      throw new CrossfadeException(
          "the cluster file's `web` must have one address for each of " + journalNodes);
    }
    for (int i = 0; i < journalNodeWebs.size(); i++) {
      webs.put(journalNodes.get(i), Collections.singletonList(journalNodeWebs.get(i)));
    }
    addresses
        .resourceManagers()
        .forEach(address -> addAtItsWeb(Role.RESOURCE_MANAGER, "", address));
    if (all(Role.RESOURCE_MANAGER).size() > 1) {
      requireAutomatic("yarn.resourcemanager.ha.automatic-failover.enabled", "", true);
    }
    addresses.historyServers().forEach(address -> addAtItsWeb(Role.HISTORY_SERVER, "", address));
  }

  private void addNameService(String service, List<String> ids) {
    for (String id : ids) {
      RollMember nameNode =
          RollMember.at(Role.NAME_NODE, service, addresses.nameNodeRpc(service, id));
      webs.put(nameNode, addresses.nameNodeWeb(service, id));
      if (ids.size() > 1) {
        requireAutomatic("dfs.ha.automatic-failover.enabled", service, false);
        String address = addresses.failoverController(service, id);
        webs.put(
            new RollMember(
                Role.FAILOVER_CONTROLLER, service, nameNode.host, address, nameNode.id, "", ""),
            Collections.emptyList());
      }
      SharedEdits.parse(addresses.nameNodeSetting(SharedEdits.KEY, service, id))
          .ifPresent(edits -> addJournalNodes(service, edits));
    }
    if (ids.size() == 1) {
      addresses
          .secondaries(service)
          .forEach(address -> addAtItsWeb(Role.SECONDARY_NAME_NODE, service, address));
    }
  }

  /** A roll never forces a master's state, so it can never make two active. */
  private void requireAutomatic(String key, String service, boolean byDefault) {
    if (!conf.getBoolean(key + "." + service, conf.getBoolean(key, byDefault))) {
      throw new CrossfadeException("a roll needs automatic failover. Set " + key + "=true");
    }
  }

  private void addJournalNodes(String service, SharedEdits edits) {
    for (String address : edits.journalNodes) {
      RollMember node = RollMember.at(Role.JOURNAL_NODE, "", address);
      webs.put(node, Collections.singletonList(addresses.journalNodeWeb(node.host)));
      journalNodesByService.computeIfAbsent(service, first -> new LinkedHashSet<>()).add(node);
    }
  }

  private void addAtItsWeb(Role role, String service, String address) {
    webs.put(RollMember.at(role, service, address), Collections.singletonList(address));
  }

  Set<RollMember> all() {
    return webs.keySet();
  }

  List<RollMember> all(Role role) {
    return webs.keySet().stream().filter(member -> member.role == role).collect(toList());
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
    List<String> others = new ArrayList<>(webs.getOrDefault(master, Collections.emptyList()));
    others.remove(master.address);
    return DaemonProber.probe(master.address, others);
  }

  Endpoint web(RollMember master) throws IOException {
    List<String> candidates = webs.get(master);
    if (candidates == null) {
      throw unknown(master);
    }

    boolean hasMoved = candidates.size() > 1 && !DaemonProber.probe(candidates.get(0)).isUp();
    return poller.web(master.role, candidates.get(hasMoved ? 1 : 0));
  }

  private static IOException unknown(RollMember master) {
    return new IOException("the site files no longer name " + master);
  }

  /** A ZKFC cannot tell, and counts as its NameNode's. */
  String versionOf(RollMember master) throws IOException {
    return master.role == Role.FAILOVER_CONTROLLER
        ? versionOf(pairedWith(master, Role.NAME_NODE))
        : web(master).version(master.role);
  }
}
