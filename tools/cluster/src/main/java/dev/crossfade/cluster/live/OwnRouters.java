package dev.crossfade.cluster.live;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.RouterBeans;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;

/**
 * The Routers in front of this cluster. The site files or the operator name some, and their state
 * store lists the rest. One that also routes to another cluster may be that cluster's, and counts
 * only if the operator names it or another Router of its state store.
 */
public final class OwnRouters {
  private final Web web;
  private final Set<String> ownBlockPools = new HashSet<>();

  /** By web address, the nameservices under which clients know it. */
  private final Map<String, Set<String>> found = new LinkedHashMap<>();

  /** By a Router's id, its web address. It may be listed under several names of its host. */
  private final Map<String, String> webs = new HashMap<>();

  private final List<String> leftOut = new ArrayList<>();

  /**
   * @param conf settings in which the cluster's own nameservices are settled
   * @param named web addresses of Routers that the operator vouches for
   */
  public OwnRouters(Configuration conf, Web web, Collection<String> named) {
    this.web = web;
    Addresses own = new Addresses(conf);
    own.masters().stream()
        .filter(master -> master.role == Role.NAME_NODE)
        .forEach(this::addBlockPool);
    named.forEach(address -> add(address, ""));
    Set<String> vouchedFor = registered().keySet();
    Addresses listed = new Addresses(NameService.owning(NameService.listedIn(conf), conf));
    for (String service : NameService.listedIn(conf)) {
      if (!own.nameNodes().containsKey(service)) {
        addIfOwn(listedAs(service, listed, web), service, vouchedFor);
      }
    }
    addIfOwn(own.routers(), "", vouchedFor);
    registered().forEach(this::addRegistered);
  }

  /** The web addresses of a nameservice's members if they are Routers, and else none. */
  static List<String> listedAs(String service, Addresses addresses, Web web) {
    List<String> members = new ArrayList<>();
    boolean isRouters = false;
    for (String id : addresses.nameNodes().getOrDefault(service, Collections.emptyList())) {
      String address = addresses.routerWeb(service, id);
      String port = Addresses.portOf(addresses.nameNodeRpc(service, id));
      members.add(address);
      isRouters =
          isRouters
              || ask(web, address, RouterBeans::id)
                  .map(Addresses::portOf)
                  .equals(Optional.of(port));
    }
    return isRouters ? members : Collections.emptyList();
  }

  private void addBlockPool(Master nameNode) {
    try {
      ownBlockPools.add(web.endpoint(nameNode).asNameNode().blockPool());
    } catch (IOException e) {
      // Its partner may tell. If none does, its Routers are not proven to be this cluster's.
    }
  }

  private void addIfOwn(List<String> peers, String service, Set<String> vouchedFor) {
    Set<String> pools = new TreeSet<>();
    boolean isNamed = false;
    for (String peer : peers) {
      ask(web, peer, RouterBeans::blockPools).ifPresent(pools::addAll);
      isNamed |=
          found.containsKey(peer)
              || ask(web, peer, RouterBeans::id).filter(vouchedFor::contains).isPresent();
    }
    if (isNamed || (!pools.isEmpty() && ownBlockPools.containsAll(pools))) {
      peers.forEach(peer -> add(peer, service));
    } else if (!peers.isEmpty()) {
      leftOut.add(
          String.join(", ", peers)
              + ", which route to the block pools "
              + pools
              + ", and not to this cluster's alone");
    }
  }

  private void add(String address, String service) {
    String first =
        ask(web, address, RouterBeans::id)
            .map(id -> webs.computeIfAbsent(id, none -> address))
            .orElse(address);
    Set<String> services = found.computeIfAbsent(first, none -> new TreeSet<>());
    if (!service.isEmpty()) {
      services.add(service);
    }
  }

  /** By id, what the state stores list. They have no web port, so that is the lister's. */
  private Map<String, String> registered() {
    Map<String, String> ports = new LinkedHashMap<>();
    for (Map.Entry<String, String> router : webs.entrySet()) {
      if (!ports.containsKey(router.getKey())) {
        ask(web, router.getValue(), RouterBeans::routers)
            .orElse(Collections.emptyList())
            .forEach(id -> ports.put(id, Addresses.portOf(router.getValue())));
      }
    }
    return ports;
  }

  private void addRegistered(String id, String webPort) {
    String address = Addresses.hostOf(id) + ":" + webPort;
    if (webs.containsKey(id)) {
      return;
    }
    if (ask(web, address, RouterBeans::id).orElse(id).equals(id)) {
      found.putIfAbsent(address, new TreeSet<>());
    } else {
      leftOut.add(id + ", whose web port is unknown");
    }
  }

  private static <T> Optional<T> ask(
      Web web, String address, LiveCluster.Question<RouterBeans, T> question) {
    try {
      return Optional.of(question.putTo(web.endpoint(Role.ROUTER, address).asRouter()));
    } catch (IOException downOrNoRouter) {
      return Optional.empty();
    }
  }

  /** Some may be down. */
  public List<Master> all() {
    return found.entrySet().stream()
        .map(
            router ->
                Master.atWeb(Role.ROUTER, String.join(",", router.getValue()), router.getKey()))
        .collect(toList());
  }

  /** The Routers that were seen and do not count, with the reason. */
  public List<String> leftOut() {
    return leftOut.stream().map(Printable::line).collect(toList());
  }
}
