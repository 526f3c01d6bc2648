package dev.crossfade.cluster.live;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.conf.Configuration;

/** The masters that the settings name, and the workers that the active ones know. */
public final class LiveCluster {
  private static final int THREADS = 32;
  private static final String MANAGER = "Hadoop:service=ResourceManager,name=";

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
        Web.embedded(leader.status().path("LiveNodes")).properties()) {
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
    Web.embedded(leader.status().path("DeadNodes"))
        .fieldNames()
        .forEachRemaining(deadDataNodes::add);
  }

  private boolean isActiveNameNode(LiveDaemon nameNode) {
    return beanOf(nameNode, "Hadoop:service=NameNode,name=NameNodeStatus")
        .path("State")
        .asText()
        .equals("active");
  }

  /** A master that does not answer joins the unreachable, and gives a missing node. */
  private JsonNode beanOf(LiveDaemon master, String name) {
    return answer(master, daemon -> daemon.endpoint().bean(name)).orElse(MissingNode.getInstance());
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
    // Without node-list, the REST list fails while a 2.7 node is registered.
    JsonNode nodes =
        leader == null
            ? MissingNode.getInstance()
            : beanOf(leader, MANAGER + "RMNMInfo").path("LiveNodeManagers");
    if (leader != null && nodes.isTextual()) {
      active.add(leader);
      lostNodeManagers = beanOf(leader, MANAGER + "ClusterMetrics").path("NumLostNMs").asInt();
      for (JsonNode node : Web.embedded(nodes)) {
        worker(
            Role.NODE_MANAGER, node.path("NodeHTTPAddress").asText(), node, "NodeManagerVersion");
      }
    } else if (!managers.isEmpty()) {
      leaderless.add("ResourceManager");
    }
  }

  private Optional<LiveDaemon> master(Role role, List<String> candidates) {
    String failure = "";
    for (String address : candidates) {
      try {
        LiveDaemon master = describe(role, addresses.endpoint(web, role, address));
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
    if (role == Role.RESOURCE_MANAGER || role == Role.HISTORY_SERVER) {
      JsonNode info =
          role == Role.RESOURCE_MANAGER
              ? endpoint.get("/ws/v1/cluster/info").path("clusterInfo")
              : endpoint.get("/ws/v1/history/info").path("historyInfo");
      return new LiveDaemon(role, endpoint, info.path("hadoopVersion").asText(), info);
    }
    JsonNode info = endpoint.bean(String.format("Hadoop:service=%1$s,name=%1$sInfo", role.title()));
    return new LiveDaemon(role, endpoint, info.path("SoftwareVersion").asText(), info);
  }

  private void worker(Role role, String address, JsonNode status, String versionField) {
    try {
      daemons.add(
          new LiveDaemon(
              role,
              addresses.endpoint(web, role, address),
              status.path(versionField).asText(),
              status));
    } catch (IOException e) {
      unreachable.put(role.title() + " " + address, Printable.withoutTrace(e));
    }
  }

  /** Puts a question to many daemons at once. One that fails it joins the unreachable. */
  public <T> Map<LiveDaemon, T> ask(List<LiveDaemon> asked, Question<T> question) {
    ExecutorService threads = Executors.newFixedThreadPool(THREADS);
    try {
      Map<LiveDaemon, CompletableFuture<Optional<T>>> pending = new LinkedHashMap<>();
      asked.forEach(
          daemon ->
              pending.put(
                  daemon, CompletableFuture.supplyAsync(() -> answer(daemon, question), threads)));
      Map<LiveDaemon, T> answers = new LinkedHashMap<>();
      pending.forEach(
          (daemon, answer) -> answer.join().ifPresent(value -> answers.put(daemon, value)));
      return answers;
    } finally {
      threads.shutdownNow();
    }
  }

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
