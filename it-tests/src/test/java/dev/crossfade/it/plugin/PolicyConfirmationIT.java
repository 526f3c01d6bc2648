package dev.crossfade.it.plugin;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.MixedNodes;
import dev.crossfade.it.support.ScriptedAppMaster;
import dev.crossfade.sandbox.Daemon;
import java.net.InetAddress;
import java.net.ServerSocket;
import org.apache.hadoop.fs.permission.FsPermission;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** What {@code crossfade policy} says that the nodes use is what they use. */
@Tag("extended")
@TestMethodOrder(OrderAnnotation.class)
class PolicyConfirmationIT extends MixedNodes {
  @Override
  protected void configure() {
    newNode
        .set("crossfade.runtimes", "hadoop2,hadoop3,extra")
        .set("crossfade.runtime.extra.home", Hadoops.NEW.home().toString());
  }

  private Cli policy(String... arguments) throws Exception {
    return Cli.policy(newNode, arguments);
  }

  private static String portOf(Daemon node) {
    return node.web().toString().replaceFirst(".*:", "");
  }

  private static ContainerSpec named(String name) {
    return new ContainerSpec().with(application -> application.setApplicationName(name));
  }

  @Test
  @Order(1)
  void aRuntimeThatANodeLacksIsRefusedAndItsRuleTakesNoOtherAlong() throws Exception {
    String rule = "force extra when user=nobody";
    assertThat(policy("set", "--rule", rule).fail())
        .contains("extra is missing on 1 live node", portOf(oldNode));
    assertThat(publishedPolicy().revision()).isZero();
    policy("set", "--rule", rule, "--no-node-check").succeed();

    Cli forced = policy("set", "--rule", "force hadoop3");

    assertThat(forced.fail()).contains("applies only in part", portOf(oldNode), "lacks extra");
    assertThat(forced.out()).contains("It is in use on 1 of 2 live nodes.");
    for (ScriptedAppMaster application : oneOnEachNode(ContainerSpec::new)) {
      application.master().assertRanOn(Hadoops.NEW);
    }
    assertThat(Cli.policy(oldNode, "set", "--remove-rule", rule).succeed()).contains("2 of 2");
    // Monitoring, which reads all beans, does not make the node call the NameNode.
    assertThat(oldNode.jmx("Crossfade:name=Policy"))
        .contains("PolicyBean")
        .doesNotContain("Current");
    assertThat(newNode.jmx("Crossfade:name=Policy"))
        .contains("PolicyBean")
        .doesNotContain("Current");
  }

  @Test
  @Order(2)
  void aRevisionThatANodeRefusesIsNotPassedOffAsInUse() throws Exception {
    policy("set", "--rule", "use hadoop3 when user=carol").succeed();
    policy("set", "--default", "extra", "--no-node-check").succeed();

    assertThat(policy("show").fail())
        .contains("is refused by 1 live node", portOf(oldNode), "unknown runtime 'extra'");
    assertThat(policy("explain", "--user", "bob").err()).contains("is refused by 1 live node");
    // Its next revision has the number that a node is using.
    hdfs.create(path("/elsewhere/policy/%06d".formatted(publishedPolicy().revision() - 2))).close();
    assertThat(policy("set", "--default", "hadoop3", "-Dcrossfade.state-dir=/elsewhere").fail())
        .contains("is not in use on 2 live nodes", "/crossfade");
    assertThat(policy("withdraw").succeed()).contains("2 of 2");
  }

  @Test
  @Order(3)
  void aRunningJobCanBeHeldAndReleased() throws Exception {
    policy("set", "--default", "hadoop3").succeed();
    ScriptedAppMaster first = yarn.submit(named("load 1"));
    first.master().assertRanOn(Hadoops.NEW);

    assertThat(policy("hold", first.id().toString()).succeed()).contains("held on hadoop2");
    assertThat(policy("explain", first.id().toString()).succeed())
        .contains("is pinned to hadoop3", "Submitted again, it would run on hadoop2");
    ScriptedAppMaster second = yarn.submit(named("load 2"));
    second.master().assertRanOn(Hadoops.OLD);

    policy("release", second.id().toString()).succeed();
    yarn.killAll();
    awaitBothDecide(() -> named("load 3"), "runtime hadoop3");
  }

  @Test
  @Order(4)
  void aNodeThatDistrustsTheStateDirectorySaysSo() throws Exception {
    hdfs.setPermission(path("/crossfade"), new FsPermission((short) 0777));
    try {
      oldNode.restart();
      assertThat(policy("show").fail()).contains("cannot be read by 1 live node", "writable");
    } finally {
      hdfs.setPermission(path("/crossfade"), new FsPermission((short) 0755));
    }
  }

  @Test
  @Order(5)
  void aNodeThatHangsNeitherBlocksAChangeNorCountsAsHavingAcceptedIt() throws Exception {
    oldNode.kill();
    int port = Integer.parseInt(portOf(oldNode));
    try (ServerSocket hangs = new ServerSocket(port, 50, InetAddress.getLoopbackAddress())) {
      Cli forced = policy("set", "--rule", "force hadoop2", "--wait", "3");

      assertThat(forced.succeed()).contains("Published revision", "1 of 2 live nodes");
      assertThat(forced.err()).contains("no answer from 1 live node", ":" + hangs.getLocalPort());
      assertThat(policy("withdraw", "--wait", "3", "--require-all").fail()).contains("no answer");
    }
  }
}
