package dev.crossfade.roll.hadoop;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.liveness.DaemonProber;
import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.rpc.DataNodeRpc;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.Endpoint;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.DatanodeReportType;

/** The DataNodes, as the NameNodes list them. */
final class DataNodeList {

  private static final long SHUTDOWN_MILLIS = 15_000;

  private final Configuration conf;
  private final DaemonPoller poller;
  private final MasterList masters;
  private final NameServices hdfs;

  /** By UUID, as last reported. */
  private final Map<String, DatanodeInfo> known = new ConcurrentHashMap<>();

  DataNodeList(Configuration conf, DaemonPoller poller, MasterList masters, NameServices hdfs) {
    this.conf = conf;
    this.poller = poller;
    this.masters = masters;
    this.hdfs = hdfs;
  }

  List<DatanodeInfo> refresh(RollMember nameNode) throws IOException {
    List<DatanodeInfo> nodes =
        Arrays.asList(hdfs.client(nameNode).getDataNodeStats(DatanodeReportType.ALL));
    nodes.stream()
        .filter(node -> node.getDatanodeUuid() != null)
        .forEach(node -> known.put(node.getDatanodeUuid(), node));
    return nodes;
  }

  void refresh() throws IOException {
    for (RollMember nameNode : hdfs.allActive()) {
      refresh(nameNode);
    }
  }

  static String addressOf(DatanodeInfo node) {
    return node.getHostName() + ":" + node.getXferPort();
  }

  DatanodeInfo infoOf(RollMember member) throws IOException {
    DatanodeInfo node = known.get(member.id);
    if (node == null) {
      throw new IOException("it has not registered with a NameNode");
    }
    return node;
  }

  boolean knows(RollMember member) {
    return known.containsKey(member.id);
  }

  /** The transfer port is the last resort, as a DataNode logs an error for each such visit. */
  Liveness probe(RollMember member) {
    DatanodeInfo node = known.get(member.id);
    if (node == null) {
      return DaemonProber.probe(member.address);
    }
    // The default port moves with the version.
    int port = node.getIpcPort();
    return DaemonProber.probe(
        member.host + ":" + port,
        port == 50020 || port == 9867
            ? Collections.singleton(member.host + ":" + (port == 9867 ? 50020 : 9867))
            : Collections.emptySet());
  }

  Duration heartbeat() {
    return Duration.ofSeconds(conf.getTimeDuration("dfs.heartbeat.interval", 3, TimeUnit.SECONDS));
  }

  /** A DataNode whose latest heartbeat is this old may be down. */
  Duration silence() {
    return heartbeat().multipliedBy(3).plusSeconds(2);
  }

  /** The UUIDs of those that the NameNode does not take for dead. */
  Set<String> listedIn(JsonNode liveNodes) {
    return heardWithin(Long.MAX_VALUE, liveNodes);
  }

  /** The UUIDs of those with a recent heartbeat. */
  Set<String> heardBy(JsonNode liveNodes) {
    return heardWithin(silence().getSeconds(), liveNodes);
  }

  private Set<String> heardWithin(long seconds, JsonNode liveNodes) {
    return known.values().stream()
        .filter(
            node ->
                liveNodes.path(addressOf(node)).path("lastContact").asLong(Long.MAX_VALUE)
                    < seconds)
        .map(DatanodeInfo::getDatanodeUuid)
        .collect(toSet());
  }

  /** A DataNode serves once its present process has sent each of its NameNodes a heartbeat. */
  Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException {
    refresh();
    long asked = System.nanoTime();
    Map<RollMember, JsonNode> lists = new LinkedHashMap<>();
    for (RollMember nameNode : masters.all(Role.NAME_NODE)) {
      if (!DaemonProber.probe(nameNode.address).isDown()) {
        lists.put(nameNode, hdfs.beans(nameNode).liveNodes());
      }
    }
    return poller.failing(
        members.keySet(),
        member -> {
          DatanodeInfo node = infoOf(member);
          Endpoint web = webOf(node);
          long uptime = web.jvm("Uptime").asLong();
          long uptimeWhenAsked = uptime - TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - asked);
          String version = "";
          for (Map.Entry<RollMember, JsonNode> list : lists.entrySet()) {
            if (!member.serves(list.getKey().group)) {
              continue;
            }
            JsonNode entry = list.getValue().path(addressOf(node));
            Reasons.require(
                entry.has("lastContact")
                    && (entry.path("lastContact").asLong() + 1) * 1000 <= uptimeWhenAsked,
                list.getKey() + " has not heard from it since its start");
            version = entry.path("version").asText();
          }
          DaemonPoller.requireTarget(web, version, requireNonNull(members.get(member)));
        });
  }

  Endpoint webOf(DatanodeInfo node) throws IOException {
    boolean plain = poller.addresses.scheme(Role.DATA_NODE).equals("http");
    return poller.web(
        Role.DATA_NODE,
        node.getHostName() + ":" + (plain ? node.getInfoPort() : node.getInfoSecurePort()));
  }

  /** For a node that {@link #heardBy} has returned. */
  void triggerBlockReport(String uuid) throws IOException {
    new DataNodeRpc(conf, requireNonNull(known.get(uuid))).triggerBlockReport();
  }

  /** Has it tell its writers to wait for the restart, and end by itself. */
  void shutDown(RollMember member) throws IOException {
    new DataNodeRpc(conf, infoOf(member)).shutDownForUpgrade();
    long deadline = Ticker.REAL.millis() + SHUTDOWN_MILLIS;
    while (probe(member).isUp() && Ticker.REAL.millis() < deadline) {
      Ticker.REAL.sleep(100);
    }
  }
}
