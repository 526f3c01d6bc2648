package dev.crossfade.roll.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.cluster.topology.Role;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The order of restarts with Observers, Routers and subclusters. */
class PlannerTest {
  private static final String OLD = "2.10.2";
  private static final String NEW = "3.3.6";

  private final Inventory cluster = new Inventory();

  @Test
  void anObserverGoesFirstWithNoControllerAndTheRoutersFollowTheNameNodes() {
    addPair(OLD);
    cluster.members.add(nameNode("o", OLD).asObserver());
    addRouters(OLD, "fed", "fed");

    assertThat(stepsOf(Goal.UPGRADE, NEW))
        .containsExactly(
            "restart namenode on o:1, an Observer",
            "restart namenode, zkfc on s:1",
            "restart namenode, zkfc on a:1",
            "restart dfsrouter on r0:1",
            "restart dfsrouter on r1:1");
  }

  @Test
  void aDowngradeStopsAnObserversControllerForGood() {
    addPair(NEW);
    cluster.members.addAll(List.of(nameNode("o", NEW).asObserver(), controller("o", NEW)));
    addRouters(NEW, "", "");

    assertThat(stepsOf(Goal.DOWNGRADE, OLD))
        .containsExactly(
            "stop zkfc on o:2",
            "restart dfsrouter on r0:1",
            "restart dfsrouter on r1:1",
            "restart namenode on o:1, an Observer",
            "restart namenode, zkfc on s:1",
            "restart namenode, zkfc on a:1");
  }

  @Test
  void anObserverThatTheLastRollLeftDownComesBackAsOne() {
    addPair(OLD);
    cluster.members.addAll(List.of(nameNode("o", ""), controller("o", "")));

    cluster.addObserver(nameNode("o", OLD).asObserver());

    assertThat(stepsOf(Goal.DOWNGRADE, OLD))
        .containsExactly("restart namenode on o:1, an Observer");
  }

  @Test
  void anObserverThatWasMadeAStandbySinceStaysOne() {
    addPair(NEW);

    cluster.addObserver(nameNode("s", OLD).asObserver());

    assertThat(cluster.members).noneMatch(member -> member.observer);
  }

  @Test
  void anObserverIsNoStandby() {
    cluster.members.addAll(List.of(nameNode("a", OLD), nameNode("o", OLD).asObserver()));

    assertThatThrownBy(() -> plan(Goal.UPGRADE, NEW))
        .hasMessageContaining("ns has Observers and no standby");
  }

  @Test
  void hadoop27TakesNoThirdNameNodeAndNoRouters() {
    addPair(NEW);
    addRouters(NEW, "fed");
    RollPlan plan = plan(Goal.DOWNGRADE, "2.7.3");
    assertThat(plan.members()).hasSize(4).noneMatch(member -> member.role == Role.ROUTER);
    assertThat(plan.notes)
        .containsExactly("The Routers stay as they are, because Hadoop 2.7.3 has none.");

    cluster.members.add(nameNode("o", NEW));

    assertThatThrownBy(() -> plan(Goal.DOWNGRADE, "2.7.3"))
        .hasMessageStartingWith("Hadoop 2.7.3 allows two NameNodes");
  }

  @Test
  void aRouterNeedsAnotherThatItsClientsKnow() {
    addRouters(OLD, "east,west", "east", "");

    assertThatThrownBy(() -> plan(Goal.UPGRADE, NEW))
        .hasMessageStartingWith("no other Router would serve the clients of dfsrouter r0:1");
  }

  @Test
  void eachSubclusterHasItsOwnCanaryAndItsOwnRacks() {
    Stream.of("a1", "a2", "a3").forEach(host -> addDataNode(host, "a", "/one"));
    Stream.of("b1", "b2", "b3").forEach(host -> addDataNode(host, "b", "/one"));
    addDataNode("b4", "b", "/two");

    assertThat(plan(Goal.UPGRADE, NEW).steps)
        .filteredOn(step -> step.action == Step.Action.RESTART)
        .extracting(
            step -> step.phase + " " + step.members.stream().map(member -> member.host).toList())
        .containsExactly(
            "canary [a1]",
            "canary [b1]",
            "workers [a2]",
            "workers [a3]",
            "workers [b2, b3]",
            "workers [b4]");
  }

  private void addPair(String version) {
    for (String host : List.of("a", "s")) {
      cluster.members.addAll(List.of(nameNode(host, version), controller(host, version)));
    }
    cluster.active.add(nameNode("a", version));
  }

  private void addRouters(String version, String... nameServices) {
    for (int i = 0; i < nameServices.length; i++) {
      cluster.members.add(
          RollMember.at(Role.ROUTER, nameServices[i], "r" + i + ":1").running(version));
    }
  }

  private void addDataNode(String host, String nameService, String rack) {
    cluster.members.add(
        RollMember.at(Role.DATA_NODE, nameService, host + ":1").in(rack).running(OLD));
  }

  private static RollMember nameNode(String host, String version) {
    return RollMember.at(Role.NAME_NODE, "ns", host + ":1").running(version);
  }

  private static RollMember controller(String host, String version) {
    return new RollMember(
        Role.FAILOVER_CONTROLLER, "ns", host, host + ":2", host + ":1", "", version);
  }

  private RollPlan plan(Goal goal, String version) {
    return new Planner(goal, version, cluster, RollMember.ROLES).plan(20, List.of());
  }

  private List<String> stepsOf(Goal goal, String version) {
    return plan(goal, version).steps.stream()
        .filter(step -> !step.members.isEmpty())
        .map(Step::toString)
        .toList();
  }
}
