package dev.crossfade.cluster.live;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.cluster.web.NameNodeBeans;
import dev.crossfade.cluster.web.ResourceManagerPages;
import dev.crossfade.cluster.web.Web;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import org.apache.hadoop.conf.Configuration;

/** The masters that the settings name, and the workers that the active ones know. */
public final class LiveCluster {

  private final Web web;
  private final Addresses addresses;
  private final List<LiveDaemon> daemons = new ArrayList<>();
  private final List<LiveDaemon> active = new ArrayList<>();
  private final List<String> leaderless = new ArrayList<>();
  private final Set<String> deadDataNodes = new TreeSet<>();
  private final Map<String, String> unreachable = new ConcurrentSkipListMap<>();

  /** DataNodes serve every nameservice. */
  private final Set<String> dataNodes = new HashSet<>();

  private int lostNodeManagers;

  private LiveCluster(Configuration conf, Web web) {
    this.web = web;
    this.addresses = new Addresses(conf);
  }

  /** Asks the masters, and no worker. */
  public static LiveCluster find(Configuration conf, Web web) throws IOException {
    LiveCluster cluster = new LiveCluster(conf, web);
    for (Map.Entry<String, List<String>> service : cluster.addresses.nameNodes().entrySet()) {
      cluster.findNameService(service.getKey(), service.getValue());
    }
    cluster.findYarn();
    for (String address : cluster.addresses.historyServers()) {
      cluster.master(Role.HISTORY_SERVER, Collections.singletonList(address));
    }
    return cluster;
  }

  private void findNameService(String service, List<String> members) throws IOException {
    LiveDaemon leader = null;
    for (String id : members) {
      leader =
          master(Role.NAME_NODE, addresses.nameNodeWeb(service, id))
              .filter(this::isActiveNameNode)
              .orElse(leader);
    }
    if (members.size() == 1) {
      addresses
          .secondaries(service)
          .forEach(address -> master(Role.SECONDARY_NAME_NODE, Collections.singletonList(address)));
    }
    if (leader == null || !leader.status().hasNonNull("LiveNodes")) {
      leaderless.add(service.isEmpty() ? "NameNode" : "NameNode of " + service);
      return;
    }
    active.add(leader);
    boolean plain = addresses.scheme(Role.DATA_NODE).equals("http");
    for (Map.Entry<String, JsonNode> node :
        NameNodeBeans.liveNodesIn(leader.status()).properties()) {
      // The listed address has the IP, and Kerberos and TLS need the name.
      String port =
          node.getValue()
              .path(plain ? "infoAddr" : "infoSecureAddr")
              .asText()
              .replaceFirst(".*:", "");
      String address = Addresses.hostOf(node.getKey()) + ":" + port;
      if (dataNodes.add(address)) {
        worker(Role.DATA_NODE, address, node.getValue(), "version");
      }
    }
    NameNodeBeans.deadNodesIn(leader.status()).fieldNames().forEachRemaining(deadDataNodes::add);
  }

  private boolean isActiveNameNode(LiveDaemon nameNode) {
    return answer(nameNode, daemon -> daemon.endpoint().asNameNode().isActive()).orElse(false);
  }

  private void findYarn() throws IOException {
    List<String> managers = addresses.resourceManagers();
    LiveDaemon leader = null;
    for (String address : managers) {
      leader =
          master(Role.RESOURCE_MANAGER, Collections.singletonList(address))
              .filter(manager -> manager.status().path("haState").asText().equals("ACTIVE"))
              .orElse(leader);
    }
    JsonNode nodes =
        leader == null
            ? MissingNode.getInstance()
            : answer(leader, daemon -> daemon.endpoint().asResourceManager().nodeManagers())
                .orElse(MissingNode.getInstance());
    if (leader != null && nodes.isArray()) {
      active.add(leader);
      lostNodeManagers =
          answer(leader, daemon -> daemon.endpoint().asResourceManager().lostNodeManagers())
              .orElse(0);
      for (JsonNode node : nodes) {
        worker(Role.NODE_MANAGER, ResourceManagerPages.addressOf(node), node, "NodeManagerVersion");
      }
    } else if (!managers.isEmpty()) {
      leaderless.add("ResourceManager");
    }
  }

  private Optional<LiveDaemon> master(Role role, List<String> candidates) {
    String failure = "";
    for (String address : candidates) {
      try {
        LiveDaemon master = describe(role, web.endpoint(role, address));
        daemons.add(master);
        return Optional.of(master);
      } catch (IOException e) {
        failure = Printable.withoutTrace(e);
      }
    }
    unreachable.put(role.title() + " " + String.join(" or ", candidates), failure);
    return Optional.empty();
  }

  private static LiveDaemon describe(Role role, Endpoint endpoint) throws IOException {
    if (role == Role.HISTORY_SERVER) {
      return new LiveDaemon(role, endpoint, endpoint.version(role), MissingNode.getInstance());
    }
    if (role == Role.RESOURCE_MANAGER) {
      JsonNode info = endpoint.asResourceManager().info();
      return new LiveDaemon(role, endpoint, info.path("hadoopVersion").asText(), info);
    }
    JsonNode info =
        role == Role.NAME_NODE
            ? endpoint.asNameNode().info()
            : endpoint.bean("Hadoop:service=SecondaryNameNode,name=SecondaryNameNodeInfo");
    return new LiveDaemon(role, endpoint, info.path("SoftwareVersion").asText(), info);
  }

  private void worker(Role role, String address, JsonNode status, String versionField) {
    try {
      daemons.add(
          new LiveDaemon(
              role, web.endpoint(role, address), status.path(versionField).asText(), status));
    } catch (IOException e) {
      unreachable.put(role.title() + " " + address, Printable.withoutTrace(e));
    }
  }

  /** Puts a question to many daemons at once. One that fails it joins the unreachable. */
  public <T> Map<LiveDaemon, T> ask(List<LiveDaemon> asked, Question<T> question) {
    try (ParallelCalls calls = new ParallelCalls()) {
      Map<LiveDaemon, T> answers = new LinkedHashMap<>();
      calls
          .askAll(asked, daemon -> answer(daemon, question))
          .forEach((daemon, answer) -> answer.ifPresent(value -> answers.put(daemon, value)));
      return answers;
    }
  }

  /** A daemon that does not answer joins the unreachable. */
  private <T> Optional<T> answer(LiveDaemon daemon, Question<T> question) {
    try {
      return Optional.of(question.putTo(daemon));
    } catch (IOException | CrossfadeException e) {
      unreachable.put(daemon.toString(), Printable.withoutTrace(e));
      return Optional.empty();
    }
  }

  public List<LiveDaemon> daemons() {
    return Collections.unmodifiableList(daemons);
  }

  public List<LiveDaemon> all(Role role) {
    return daemons.stream().filter(daemon -> daemon.role() == role).collect(toList());
  }

  /** The active NameNode of each nameservice, or the active ResourceManager. */
  public List<LiveDaemon> active(Role role) {
    return active.stream().filter(daemon -> daemon.role() == role).collect(toList());
  }

  /** The services with no active master that lists its workers. */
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
  public interface Question<T> {
    T putTo(LiveDaemon daemon) throws IOException;
  }
}
