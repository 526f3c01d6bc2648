package dev.crossfade.cluster.live;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Master;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.NameNodeBeans;
import dev.crossfade.cluster.web.ResourceManagerPages;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;

/** The masters that answer, and the workers that the active ones know. */
public final class LiveCluster {
  /** So many that the timeouts of a rack which is cut off pass side by side. */
  private static final int DAEMONS_AT_ONCE = 128;

  private final Web web;
  private final Map<String, LiveDaemon> daemons = new LinkedHashMap<>();
  private final Map<LiveDaemon, String> states = new HashMap<>();
  private final List<LiveDaemon> active = new ArrayList<>();
  private final List<String> leaderless = new ArrayList<>();
  private final Set<String> deadDataNodes = new TreeSet<>();
  private final Map<String, String> unreachable = new ConcurrentSkipListMap<>();
  private int lostNodeManagers;

  private LiveCluster(Web web) {
    this.web = web;
  }

  /**
   * Without the JournalNodes, whose web ports a client's site files need not give. Throws if the
   * settings leave it open {@linkplain OwnNameServices which nameservices} are meant.
   */
  public static LiveCluster find(Configuration conf, Web web) {
    List<String> own = OwnNameServices.find(conf, web, silent -> true);
    List<Master> masters = new Addresses(NameService.owning(own, conf)).masters();
    masters.removeIf(master -> master.role == Role.JOURNAL_NODE);
    return find(masters, web);
  }

  /** Only the ResourceManagers, and the NodeManagers that they know. */
  public static LiveCluster findYarn(Configuration conf, Web web) {
    List<Master> masters = new Addresses(conf).masters();
    masters.removeIf(master -> master.role != Role.RESOURCE_MANAGER);
    return find(masters, web);
  }

  /** Asks these masters, and no worker. */
  public static LiveCluster find(Collection<Master> masters, Web web) {
    LiveCluster cluster = new LiveCluster(web);
    Map<String, List<LiveDaemon>> services = new LinkedHashMap<>();
    Map<Master, LiveDaemon> answered =
        cluster.askAll(
            masters.stream().filter(master -> !master.webs.isEmpty()).collect(toList()),
            master -> master.role.title() + " " + String.join(" or ", master.webs),
            cluster::describe);
    answered.values().forEach(cluster::add);
    for (Master master : masters) {
      if (master.role == Role.NAME_NODE || master.role == Role.RESOURCE_MANAGER) {
        List<LiveDaemon> peers =
            services.computeIfAbsent(
                master.role.title()
                    + (master.nameService.isEmpty() ? "" : " of " + master.nameService),
                first -> new ArrayList<>());
        Optional.ofNullable(answered.get(master)).ifPresent(peers::add);
      }
    }
    services.forEach(cluster::findWorkers);
    return cluster;
  }

  private LiveDaemon describe(Master master) throws IOException {
    Endpoint endpoint = web.endpoint(master);
    JsonNode status =
        master.role == Role.NAME_NODE
            ? endpoint.asNameNode().infoAs(master)
            : MissingNode.getInstance();
    return new LiveDaemon(
        master.role, master.address, endpoint, endpoint.version(master.role), status);
  }

  private void findWorkers(String service, List<LiveDaemon> peers) {
    states.putAll(ask(peers, LiveCluster::stateOf));
    List<LiveDaemon> leaders = peers.stream().filter(peer -> is(peer, "active")).collect(toList());
    if (leaders.size() != 1 || ask(leaders, this::addWorkersOf).isEmpty()) {
      leaderless.add(service);
    } else {
      active.addAll(leaders);
    }
  }

  private static String stateOf(LiveDaemon master) throws IOException {
    return master.role() == Role.NAME_NODE
        ? master.endpoint().asNameNode().state()
        : master.endpoint().asResourceManager().state();
  }

  /** Whether a master has reported this HA state, such as {@code observer}. */
  public boolean is(LiveDaemon master, String state) {
    return state.equalsIgnoreCase(states.get(master));
  }

  private LiveDaemon addWorkersOf(LiveDaemon leader) throws IOException {
    if (leader.role() == Role.NAME_NODE) {
      addDataNodes(leader);
    } else {
      addNodeManagers(leader.endpoint().asResourceManager());
    }
    return leader;
  }

  private void addDataNodes(LiveDaemon nameNode) throws IOException {
    String field = nameNode.endpoint().isPlainHttp() ? "infoAddr" : "infoSecureAddr";
    for (Map.Entry<String, JsonNode> node :
        listed(NameNodeBeans.liveNodesIn(nameNode.status())).properties()) {
      // The listed address has the IP, and Kerberos and TLS need the name.
      String port = ":" + Addresses.portOf(node.getValue().path(field).asText());
      String address = node.getKey();
      addWorker(
          Role.DATA_NODE, address, Addresses.hostOf(address) + port, node.getValue(), "version");
    }
    NameNodeBeans.deadNodesIn(nameNode.status()).fieldNames().forEachRemaining(deadDataNodes::add);
  }

  private void addNodeManagers(ResourceManagerPages manager) throws IOException {
    List<JsonNode> nodes = new ArrayList<>();
    listed(manager.nodeManagers()).forEach(nodes::add);
    // A node that has restarted on another RPC port is listed twice for a while.
    nodes.sort(
        Comparator.comparing(ResourceManagerPages::addressOf)
            .thenComparingLong(node -> -node.path("LastHealthUpdate").asLong()));
    for (JsonNode node : nodes) {
      String address = ResourceManagerPages.addressOf(node);
      addWorker(Role.NODE_MANAGER, address, address, node, "NodeManagerVersion");
    }
    lostNodeManagers = manager.lostNodeManagers();
  }

  private static JsonNode listed(JsonNode workers) throws IOException {
    if (!workers.isContainerNode()) {
      throw new IOException("it does not list its workers");
    }
    return workers;
  }

  private void addWorker(
      Role role, String address, String webAddress, JsonNode status, String versionField)
      throws IOException {
    add(
        new LiveDaemon(
            role,
            address,
            web.endpoint(role, webAddress),
            status.path(versionField).asText(),
            status));
  }

  /** Several nameservices may list the same DataNode. */
  private void add(LiveDaemon daemon) {
    daemons.putIfAbsent(daemon.role() + " " + daemon.address(), daemon);
  }

  /** Puts a question to many daemons at once. One that fails it joins the unreachable. */
  public <T> Map<LiveDaemon, T> ask(
      Collection<LiveDaemon> asked, Question<LiveDaemon, T> question) {
    return askAll(asked, LiveDaemon::toString, question);
  }

  private <D, T> Map<D, T> askAll(
      Collection<D> asked, Function<D, String> name, Question<D, T> question) {
    Function<D, Optional<T>> attempt =
        daemon -> {
          try {
            return Optional.of(question.putTo(daemon));
          } catch (IOException | CrossfadeException e) {
            unreachable.put(name.apply(daemon), Printable.withoutTrace(e));
            return Optional.empty();
          }
        };
    try (ParallelCalls calls = new ParallelCalls(DAEMONS_AT_ONCE)) {
      Map<D, T> answers = new LinkedHashMap<>();
      calls
          .askAll(asked, attempt)
          .forEach((daemon, answer) -> answer.ifPresent(value -> answers.put(daemon, value)));
      return answers;
    }
  }

  public Optional<LiveDaemon> at(Role role, String address) {
    return Optional.ofNullable(daemons.get(role + " " + address));
  }

  public List<LiveDaemon> daemons() {
    return new ArrayList<>(daemons.values());
  }

  public List<LiveDaemon> all(Role role) {
    return daemons.values().stream().filter(daemon -> daemon.role() == role).collect(toList());
  }

  /** The active NameNode of each nameservice, or the active ResourceManager. */
  public List<LiveDaemon> active(Role role) {
    return active.stream().filter(daemon -> daemon.role() == role).collect(toList());
  }

  /** The services without exactly one active master that lists its workers. */
  public List<String> leaderless() {
    return Collections.unmodifiableList(leaderless);
  }

  public Set<String> deadDataNodes() {
    return Collections.unmodifiableSet(deadDataNodes);
  }

  public int lostNodeManagers() {
    return lostNodeManagers;
  }

  /** The daemons that have failed to answer so far, each with the reason. */
  public Map<String, String> unreachable() {
    return Collections.unmodifiableMap(unreachable);
  }

  /** Something to ask of one daemon. */
  public interface Question<D, T> {
    T putTo(D daemon) throws IOException;
  }
}
