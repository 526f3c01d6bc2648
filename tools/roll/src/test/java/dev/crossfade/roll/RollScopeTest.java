package dev.crossfade.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.RecordedCluster;
import dev.crossfade.cluster.topology.NameService;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Service;
import dev.crossfade.roll.run.Limits;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.net.NetUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What a roll takes for its own, on the recorded replies of two clusters. The recordings have no
 * Routers, so the second cluster's JournalNodes are given a Router's bean.
 */
class RollScopeTest {
  private static final String ROUTERS = "roles: {dfsrouter: {}}\n";

  @TempDir Path directory;
  private RecordedCluster first;
  private RecordedCluster second;
  private Configuration site;

  @BeforeEach
  void start() throws IOException {
    first = new RecordedCluster("2.7.3");
    second = new RecordedCluster("3.3.6");
    for (String nameNode : List.of("namenode-1", "namenode-2")) {
      first.bean(nameNode, "NameNodeInfo").put("ClusterId", "cluster4").put("BlockPoolId", "BP-1");
      second.bean(nameNode, "NameNodeInfo").put("ClusterId", "cluster4").put("BlockPoolId", "BP-2");
    }
    site = first.conf();
  }

  @AfterEach
  void stop() throws IOException {
    first.close();
    second.close();
  }

  @Test
  void nameServicesAreOneClusterOnlyIfTheyShareDataNodes() throws IOException {
    list("other", "namenode-1", "namenode-2");
    assertThatThrownBy(() -> scopeOf(""))
        .hasMessageContaining(
            "sandbox (cluster id cluster4, 2 DataNodes), other (cluster id cluster4, 2 DataNodes)");

    second
        .bean("namenode-1", "NameNodeInfo")
        .set("LiveNodes", first.bean("namenode-1", "NameNodeInfo").get("LiveNodes"));

    assertThat(scopeOf("").conf.get(NameService.OWN_KEY)).isEqualTo("sandbox,other");
  }

  @Test
  void aSilentNameServiceIsOursOnlyIfTheLastRollHadIt() throws IOException {
    list("other", "namenode-1", "namenode-2");
    second.stop("namenode-1");
    second.stop("namenode-2");
    assertThatThrownBy(() -> scopeOf("")).hasMessageContaining("other (no answer: ");

    Inventory earlier = new Inventory();
    earlier.members.add(RollMember.at(Role.NAME_NODE, "other", second.rpcAddress("namenode-1")));
    RollState last =
        new RollState(
            new Planner(Goal.UPGRADE, "3.3.6", earlier, RollMember.ROLES).plan(1, List.of()));

    assertThat(new RollScope(read(""), site, Optional.of(last)).conf.get(NameService.OWN_KEY))
        .isEqualTo("sandbox,other");
  }

  @Test
  void theClusterFileOverrulesTheSiteFiles() throws IOException {
    list("other", "namenode-1", "namenode-2");
    site.set(NameService.OWN_KEY, "sandbox");

    assertThat(scopeOf("").notes)
        .singleElement()
        .asString()
        .startsWith("Nameservices that stay as they are: other.");
    assertThat(scopeOf("nameservices: other").conf.get(NameService.OWN_KEY)).isEqualTo("other");
    assertThatThrownBy(() -> scopeOf("nameservices: [sandbox, othr]"))
        .hasMessageEndingWith("'othr', but the site files have only [sandbox, other]");
  }

  @Test
  void aSubclustersDataNodesServeOnlyItsNameService() throws IOException {
    list("other", "namenode-1", "namenode-2");

    assertThat(inventoryOf(scopeOf("nameservices: [sandbox, other]")).members)
        .filteredOn(member -> member.role == Role.DATA_NODE)
        .extracting(
            node -> node.version + " " + node.serves("sandbox") + " " + node.serves("other"))
        .containsExactly(
            "2.7.3 true false", "2.7.3 true false", "3.3.6 false true", "3.3.6 false true");
  }

  @Test
  void routersAreNoNameNodesAndAreRestartedOnlyIfTheFileHasTheirRole() throws IOException {
    listRouters("[BP-1]");
    second.stop("journalnode-2");

    RollScope without = scopeOf("services: [{name: dfsrouter, hosts: r, restart: a, probe: b}]");
    assertThat(without.conf.get(NameService.OWN_KEY)).isEqualTo("sandbox");
    assertThat(without.routers).isEmpty();
    assertThat(without.notes).singleElement().asString().endsWith("add dfsrouter to `roles`.");

    RollScope with = scopeOf(ROUTERS);
    assertThat(with.notes).isEmpty();
    Inventory found = inventoryOf(with);
    assertThat(found.members)
        .filteredOn(member -> member.role == Role.ROUTER)
        .extracting(router -> router.group + " " + router.address + " " + router.version)
        .containsExactly("fed " + second.webAddress("journalnode-1") + " 2.10.2");
    assertThat(found.dead)
        .extracting(router -> router.address)
        .containsExactly(second.webAddress("journalnode-2"));
  }

  @Test
  void routersThatAlsoServeAnotherClusterCountOnlyIfOneIsNamed() throws IOException {
    listRouters("[BP-1, BP-2]");

    assertThat(scopeOf(ROUTERS).routers).isEmpty();
    assertThat(scopeOf(ROUTERS).notes).first().asString().contains("block pools [BP-1, BP-2]");
    assertThat(
            scopeOf("roles: {dfsrouter: {web: '" + second.webAddress("journalnode-1") + "'}}")
                .routers)
        .extracting(router -> router.nameService)
        .containsExactly("fed", "fed");
  }

  @Test
  void theStateStoreListsTheOtherRouters() throws IOException {
    listRouters("[BP-1]");
    site.set("dfs.nameservices", "sandbox");
    String web = second.webAddress("journalnode-1");
    second
        .bean("journalnode-1", "FederationState")
        .put(
            "Routers",
            """
            {"a": {"address": "localhost:2", "status": "EXPIRED"},
             "b": {"address": "127.0.0.2:1", "status": "SHUTDOWN"},
             "c": {"address": "localhost:1", "status": "RUNNING"}}\
            """);

    RollScope scope;
    try (Socket refusing = new Socket()) {
      refusing.bind(NetUtils.createSocketAddr(web.replace("localhost", "127.0.0.2")));
      scope = scopeOf("roles: {dfsrouter: {web: '" + web + "'}}");
    }

    assertThat(scope.routers)
        .extracting(router -> router.address)
        .containsExactly(web, web.replace("localhost", "127.0.0.2"));
    assertThat(scope.notes)
        .singleElement()
        .asString()
        .contains("localhost:1, whose web port is unknown");
  }

  @Test
  void aDowngradeTakesBackTheClientHostsThatWereRefreshed() throws IOException {
    ClusterFile file = read("clients: {hosts: [a, b, c], refresh: x}");
    RollState refresh = rollOf(Goal.CLIENTS, file.clients);
    mark(refresh, Event.Mark.BEGAN, "a", "b");
    RollState downgrade =
        rollOf(Goal.DOWNGRADE, RollScope.clientsToTakeBack(file, List.of(refresh)));
    assertThat(downgrade.plan.members())
        .extracting(member -> member.host)
        .containsExactly("a", "b");

    mark(downgrade, Event.Mark.DONE, "a");

    assertThat(
            rollOf(Goal.DOWNGRADE, RollScope.clientsToTakeBack(file, List.of(refresh, downgrade)))
                .plan
                .members())
        .extracting(member -> member.host)
        .containsExactly("b");
  }

  private static RollState rollOf(Goal goal, List<Service> clients) {
    return new RollState(
        new Planner(goal, "2.7.3", new Inventory(), RollMember.ROLES).plan(1, clients));
  }

  private static void mark(RollState roll, Event.Mark mark, String... hosts) {
    for (String host : hosts) {
      roll.apply(new Event(0, mark, RollMember.at(Role.SERVICE, "clients", host).key(), ""));
    }
  }

  /** Adds two daemons of the second cluster to the first one's site files, as a nameservice. */
  private void list(String name, String... daemons) {
    site.set("dfs.nameservices", "sandbox," + name);
    site.set("dfs.ha.namenodes." + name, String.join(",", daemons));
    for (String daemon : daemons) {
      String suffix = "." + name + "." + daemon;
      site.set("dfs.namenode.rpc-address" + suffix, second.rpcAddress(daemon));
      site.set("dfs.namenode.http-address" + suffix, second.webAddress(daemon));
    }
  }

  private void listRouters(String blockPools) {
    list("fed", "journalnode-1", "journalnode-2");
    for (String daemon : List.of("journalnode-1", "journalnode-2")) {
      second
          .beans(daemon)
          .putObject("Hadoop:service=Router,name=FederationState")
          .put("RouterId", second.rpcAddress(daemon))
          .put("Version", "2.10.2, r965fd38")
          .put("BlockPoolId", blockPools)
          .put("Routers", "{}");
    }
  }

  private ClusterFile read(String text) throws IOException {
    return ClusterFile.read(
        Files.writeString(directory.resolve("cluster.yaml"), "conf: .\n" + text));
  }

  private RollScope scopeOf(String text) throws IOException {
    return new RollScope(read(text), site, Optional.empty());
  }

  private Inventory inventoryOf(RollScope scope) throws IOException {
    List<String> journalNodes =
        Stream.of(1, 2, 3).map(i -> first.webAddress("journalnode-" + i)).toList();
    try (HadoopClusterAdmin admin =
        new HadoopClusterAdmin(scope.conf, journalNodes, scope.routers, new Limits())) {
      // The recordings have no ZKFCs.
      return admin.inventory(member -> member.role != Role.FAILOVER_CONTROLLER);
    }
  }
}
