package dev.crossfade.jobs.status;

import static java.util.stream.Collectors.toList;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.live.NodeManagerSurvey;
import dev.crossfade.cluster.live.PluginStatus;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** What the running daemons show, and the phase that follows from it. */
final class DaemonSurvey {
  private static final int NAMED_MASTERS = 2;

  final LiveCluster cluster;
  final NodeManagerSurvey nodes;

  /** Why HDFS or YARN is not known. */
  final Map<Part, String> unknown = new EnumMap<>(Part.class);

  private final Map<LiveDaemon, Boolean> committed = new LinkedHashMap<>();

  DaemonSurvey(LiveCluster cluster) {
    this.cluster = cluster;
    askForFormats(daemon -> daemon.role() == Role.NAME_NODE);
    if (isCommitted()) {
      askForFormats(daemon -> daemon.role() != Role.NAME_NODE && daemon.role().keepsFormats());
    }
    requireActive(Part.HDFS, Role.NAME_NODE);
    requireActive(Part.YARN, Role.RESOURCE_MANAGER);
    nodes = NodeManagerSurvey.take(cluster);
  }

  private void askForFormats(Predicate<LiveDaemon> asked) {
    List<LiveDaemon> daemons = onLine(3).stream().filter(asked).collect(toList());
    committed.putAll(cluster.ask(daemons, daemon -> daemon.endpoint().isCommitted()));
  }

  private void requireActive(Part part, Role role) {
    List<String> faults = new ArrayList<>();
    cluster.leaderless().stream()
        .filter(service -> service.startsWith(role.title()))
        .forEach(service -> faults.add("no single " + service + " answers as active"));
    if (faults.isEmpty() && cluster.active(role).isEmpty()) {
      faults.add("the settings name no " + role.title());
    }
    if (role == Role.NAME_NODE) {
      cluster.active(role).stream()
          .filter(active -> active.version().line() > 2 && !committed.containsKey(active))
          .forEach(active -> faults.add(active + " does not tell its formats"));
    }
    if (!faults.isEmpty()) {
      List<String> reasons =
          cluster.unreachable().entrySet().stream()
              .filter(silent -> silent.getKey().startsWith(role.title()))
              .map(silent -> silent.getKey() + ": " + silent.getValue())
              .collect(toList());
      String why = reasons.isEmpty() ? "" : " (" + Listing.some(reasons, NAMED_MASTERS) + ")";
      unknown.put(part, Printable.line(String.join(", and ", faults) + why));
    }
  }

  /** One daemon can prove that a phase has begun. That it is over takes all active masters. */
  Phase phase() {
    boolean hasOld = !onLine(2).isEmpty();
    if (isCommitted() && (hasOld || isUpgradeOpen() || !uncommitted().isEmpty())) {
      return Phase.COMMIT;
    }
    if (hasOld && (isUpgradeOpen() || !onLine(3).isEmpty())) {
      return Phase.ROLL;
    }
    return unknown.isEmpty() ? phaseOnOneVersion(hasOld) : Phase.UNKNOWN;
  }

  private Phase phaseOnOneVersion(boolean isOld) {
    if (isOld) {
      return Phase.INSTALL;
    }
    if (!isCommitted()) {
      return isUpgradeOpen() ? Phase.FINALIZE : Phase.SWITCH;
    }
    return oldRuntimes().isEmpty() && cluster.unreachable().isEmpty() ? Phase.DONE : Phase.RETIRE;
  }

  List<LiveDaemon> onLine(int line) {
    return cluster.daemons().stream()
        .filter(daemon -> daemon.version().line() == line)
        .collect(toList());
  }

  boolean isCommitted() {
    return committed.containsValue(true);
  }

  /** The Hadoop 3 daemons that were asked, and keep Hadoop 2's formats. */
  List<LiveDaemon> uncommitted() {
    List<LiveDaemon> daemons = new ArrayList<>();
    committed.forEach(
        (daemon, isCommitted) -> {
          if (!isCommitted) {
            daemons.add(daemon);
          }
        });
    return daemons;
  }

  boolean isUpgradeOpen() {
    for (LiveDaemon nameNode : cluster.active(Role.NAME_NODE)) {
      JsonNode upgrade = nameNode.status().path("RollingUpgradeStatus");
      if (upgrade.isObject() && upgrade.path("finalizeTime").asLong() == 0) {
        return true;
      }
    }
    return false;
  }

  /** The names of the runtimes that are Hadoop 2 on any node. */
  Set<String> oldRuntimes() {
    Set<String> names = new TreeSet<>();
    nodes.withPlugin().values().forEach(plugin -> names.addAll(plugin.runtimesOnLine(2)));
    return names;
  }

  /** The addresses of the NodeManagers whose plugin passes a test. */
  List<String> nodesWhere(Predicate<PluginStatus> test) {
    return nodes.withPlugin().entrySet().stream()
        .filter(node -> test.test(node.getValue()))
        .map(node -> node.getKey().address())
        .collect(toList());
  }
}
