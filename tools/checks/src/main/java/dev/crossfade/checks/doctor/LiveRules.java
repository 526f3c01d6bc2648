package dev.crossfade.checks.doctor;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.conf.EffectiveSettings;
import dev.crossfade.cluster.live.LiveCluster;
import dev.crossfade.cluster.live.LiveDaemon;
import dev.crossfade.cluster.message.Listing;
import dev.crossfade.cluster.rpc.GroupMappingRpc;
import dev.crossfade.cluster.topology.Addresses;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.security.UserGroupInformation;

/** Asks every daemon of a running cluster, and applies the rules to what each says. */
final class LiveRules {
  private final Site site;
  private final LiveCluster cluster;
  private final Configuration client;
  private final int headroomPercent;
  private final Findings findings;
  private final NodeRules nodes;
  private final StorageRules storage;
  private final AccessRules access;
  private final Set<LiveDaemon> committed = ConcurrentHashMap.newKeySet();

  LiveRules(
      Site site,
      LiveCluster cluster,
      Configuration client,
      int headroomPercent,
      Findings findings) {
    this.site = site;
    this.cluster = cluster;
    this.client = client;
    this.headroomPercent = headroomPercent;
    this.findings = findings;
    this.nodes = new NodeRules(site, findings);
    this.storage = new StorageRules(site, findings);
    this.access = new AccessRules(site, this::groupsOf, findings);
  }

  void check() {
    Set<LiveDaemon> answered = cluster.ask(cluster.daemons(), this::checkDaemon).keySet();
    nodes.compare();
    storage.conclude();
    checkCommit();
    checkNodeManagersAccess(answered);
    noteUnknownSecondaries(new Addresses(client));
    for (String service : cluster.leaderless()) {
      findings.add(
          Finding.of(
              FindingType.UNREACHABLE,
              "No " + service + " answers as active, so its workers were not checked.",
              "Start one, or check the files alone with --offline."));
    }
    cluster
        .unreachable()
        .forEach(
            (daemon, reason) ->
                findings.add(
                    Finding.of(
                        FindingType.UNREACHABLE,
                        "A daemon does not answer, and was not checked.",
                        "Start it, or give this host and user access to its /jmx and /conf."),
                    daemon + " (" + reason + ")"));
    if (!cluster.deadDataNodes().isEmpty()) {
      findings.skip(
          "Dead DataNodes, which need the agent before they return on Hadoop 3: "
              + Listing.some(cluster.deadDataNodes(), 5)
              + ".");
    }
    if (cluster.lostNodeManagers() > 0) {
      findings.skip(
          "Lost NodeManagers, which need the agent and the plugin before they return: "
              + cluster.lostNodeManagers()
              + ".");
    }
  }

  private LiveDaemon checkDaemon(LiveDaemon daemon) throws IOException {
    Consumer<Finding> found = finding -> findings.add(finding, daemon);
    EffectiveSettings conf = daemon.endpoint().settings();
    DaemonRules.check(site, daemon.role(), daemon.version(), conf, found);
    AgentRules.check(site, daemon, conf, found);
    storage.check(daemon);
    if (conf.isCommitted()) {
      committed.add(daemon);
    }
    if (daemon.role() == Role.NODE_MANAGER) {
      nodes.check(daemon, conf);
    } else if (daemon.role() == Role.DATA_NODE && site.canDowngrade()) {
      access.checkSuperuser(UserGroupInformation.getCurrentUser(), daemon, conf);
      HdfsRules.checkHeadroom(daemon, conf, headroomPercent, found);
    } else if (daemon.role() == Role.NAME_NODE && cluster.active(Role.NAME_NODE).contains(daemon)) {
      HdfsRules.checkActive(site, daemon, conf, found);
      if (site.canDowngrade()) {
        access.checkImageAccess(
            UserGroupInformation.getCurrentUser(), cluster.all(Role.NAME_NODE), conf);
      }
    }
    return daemon;
  }

  private List<String> groupsOf(String user) throws IOException {
    LiveDaemon nameNode =
        cluster.active(Role.NAME_NODE).stream()
            .findFirst()
            .orElseThrow(() -> new IOException("no NameNode is active"));
    // A NameNode has made its own address the default.
    String address = nameNode.endpoint().settings().text("fs.defaultFS");
    return GroupMappingRpc.groupsOf(client, address, user);
  }

  /** No daemon lists a SecondaryNameNode, and many sites name its host only in a start script. */
  private void noteUnknownSecondaries(Addresses addresses) {
    for (NameService service : NameService.unpairedIn(site.older.conf)) {
      if (site.canDowngrade() && addresses.secondaries(service.name).isEmpty()) {
        findings.skip(
            String.format(
                "The %s, if there is one. Give its address with"
                    + " -Ddfs.namenode.secondary.%s-address%s=HOST:PORT.",
                service.qualify("SecondaryNameNode"),
                addresses.scheme(Role.SECONDARY_NAME_NODE),
                service.name.isEmpty() ? "" : "." + service.name));
      }
    }
  }

  private void checkCommit() {
    if (cluster.daemons().stream().noneMatch(daemon -> daemon.version().line() == 2)) {
      return;
    }
    Finding early =
        Finding.set(
            FindingType.EARLY_COMMIT,
            "The formats are set to Hadoop 3's while Hadoop 2 daemons run. A Hadoop 3 daemon that"
                + " starts so ends the way back.",
            Names.FORMATS,
            "hadoop2");
    if (site.newer.conf.isCommitted()) {
      findings.add(early);
    }
    committed.forEach(daemon -> findings.add(early, daemon));
  }

  private void checkNodeManagersAccess(Set<LiveDaemon> answered) {
    Optional<LiveDaemon> node =
        cluster.all(Role.NODE_MANAGER).stream().filter(answered::contains).findFirst();
    if (!node.isPresent() || cluster.active(Role.NAME_NODE).isEmpty()) {
      findings.skip(
          "The state directory and the ACLs, which take an active NameNode and a NodeManager.");
      return;
    }
    try {
      String user = StateRules.userOf(node.get(), client);
      access.checkServiceAcls(user);
      cluster.ask(
          cluster.all(Role.RESOURCE_MANAGER).stream().filter(answered::contains).collect(toList()),
          manager -> {
            access.checkApplicationAcls(user, manager);
            return manager;
          });
      StateRules.check(client, user, findings);
    } catch (IOException | IllegalArgumentException e) {
      findings.add(
          Finding.of(
              FindingType.UNREACHABLE,
              "The state directory was not checked: " + Printable.withoutTrace(e),
              "Run this as a user who may read it."));
    }
  }
}
