package dev.crossfade.it.roll;

import static dev.crossfade.it.support.Hadoops.path;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.ContainerSpec;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.it.support.Probe;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** One cluster without HA, from the install to the commit, with faults on the way. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RollIT {
  private Operator operator;
  private FileSystem hdfs;
  private String canary;
  private String last;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    operator = new Operator(directory);
    operator.start(false, 2);
    operator.edit("  start: 1m", "  start: 20s\n  command: 15s\n  failures: 0");
    operator.edit(
        "\\z",
        """
        services:
          - {name: web, hosts: [a, b], drain: echo drain >> \\$host, restart: echo \\$version >> \\$host, probe: test -s \\$host}
        clients: {hosts: [c, d], refresh: echo \\$version >> \\$host}
        """);
    hdfs = FileSystem.newInstance(WordCountRun.confOf(operator.sandbox));
    List<String> nodes =
        operator.sandbox.all(Role.DATA_NODE).stream()
            .map(node -> node.setting("dfs.datanode.address"))
            .sorted()
            .toList();
    canary = nodes.get(0);
    last = nodes.get(1);
  }

  @AfterAll
  void stop() throws IOException {
    operator.close();
  }

  @Test
  @Order(1)
  void aPlanAndTheChecksChangeNothing() throws Exception {
    assertThat(operator.roll("safe-to-stop", canary).succeed()).contains("yes");
    try (OutputStream out = hdfs.create(path("/single"), (short) 1)) {
      out.write(1);
    }
    String holder =
        hdfs.getFileBlockLocations(path("/single"), 0, 1)[0].getNames()[0].replace(
            "127.0.0.1", "localhost");

    assertThat(operator.roll("plan").succeed())
        .contains("canary", "restart web on a", "upgrade to 3.3.6: 9 restarts");
    assertThat(operator.roll("plan", "--json").succeed()).contains("\"args\" : \"-withCrossfade\"");
    assertThat(operator.roll("healthy", "localhost", "--on", "2.7").succeed())
        .doesNotContain("no,");
    assertNo(operator.roll("healthy", canary, "--on", "3.3"), "it runs Hadoop 2.7.3, not 3.3");
    assertNo(operator.roll("safe-to-stop", holder), "1 blocks have no other live replica");
    assertThat(operator.roll("commit", "--yes").fail()).contains("these still run Hadoop 2");
    assertThat(operator.count("")).isZero();
    assertThat(operator.file("cluster.roll").toFile().list()).containsExactly("lock");
  }

  private static void assertNo(Cli answer, String reason) {
    assertThat(answer.out()).as(answer.err()).contains(reason);
    assertThat(answer.exitCode()).isEqualTo(1);
  }

  @Test
  @Order(2)
  void aNodeWithoutRecoveryIsDrained() throws Exception {
    Daemon node = operator.sandbox.first(Role.NODE_MANAGER);
    node.set("yarn.nodemanager.recovery.enabled", "false").restart();
    node.set("yarn.nodemanager.recovery.enabled", "true");
    String address = node.setting("yarn.nodemanager.webapp.address");
    try (Yarn yarn = new Yarn(operator.sandbox)) {
      Probe container = yarn.submit(new ContainerSpec()).worker(node.nodeId());

      Process roll = operator.begin("restart", "--role", "nodemanager");

      await().until(() -> smallestNode(yarn) == 0);
      assertThat(operator.roll("pause").succeed()).contains("will pause");
      assertThat(roll.waitFor()).isEqualTo(1);
      assertThat(container.isAlive()).isTrue();
      assertThat(operator.count("stop nodemanager " + address)).isZero();
      await().until(() -> smallestNode(yarn) > 0);
      yarn.killAll();
      operator.roll("resume").succeed();
      assertThat(operator.count("start nodemanager")).isEqualTo(2);
      await().until(() -> smallestNode(yarn) > 0);
    }
  }

  private static long smallestNode(Yarn yarn) throws Exception {
    return yarn.client().getNodeReports(NodeState.RUNNING).stream()
        .mapToLong(node -> node.getCapability().getMemorySize())
        .min()
        .orElseThrow();
  }

  @Test
  @Order(3)
  void theToolIsKilledWhileTheNameNodeIsDown() throws Exception {
    String nameNode = operator.sandbox.settings().get("fs.defaultFS");
    Path hang = operator.fault("switch", nameNode, "echo $$ > hanging; sleep 600");
    Process roll = operator.begin("run");
    operator.awaitCommand(roll, "switch namenode");
    assertThat(operator.roll("resume").fail()).contains("a roll is running");
    ProcessHandle command =
        ProcessHandle.of(Long.parseLong(Files.readString(operator.file("hanging")).trim()))
            .orElseThrow();

    roll.destroyForcibly().waitFor();

    await().until(() -> !command.isAlive());
    assertThat(operator.roll("status").succeed())
        .contains("upgrade: interrupted", "restart namenode");
    Files.delete(hang);
  }

  @Test
  @Order(4)
  void aDataNodeWithoutTheAgentIsPutBackUnconvertedAndStopsTheRoll() throws Exception {
    Daemon node = dataNodeAt(canary).javaOptions();

    Cli run = operator.roll("resume");

    assertNo(run, "datanode " + canary + " (it stays down");
    assertThat(operator.file(node.name() + "/start-2.log"))
        .content()
        .contains("Usage: hdfs datanode");
    assertThat(operator.count("start datanode " + canary)).isEqualTo(3);
    assertThat(run.out()).contains("It is back on Hadoop 2.7.3");
    assertThat(operator.count("stop datanode " + last)).isZero();
    assertThat(hdfs.open(path("/single"))).hasBinaryContent(new byte[] {1});
    assertThat(operator.roll("finalize", "--yes").fail()).contains("not finished");
    Files.copy(operator.file("cluster.yaml"), operator.file("other.yaml"));
    assertThat(operator.roll("restart", "-f", "other.yaml").fail())
        .contains("another roll is not finished");
    node.javaOptions(Hadoops.AGENT);
  }

  private Daemon dataNodeAt(String address) {
    return operator.sandbox.all(Role.DATA_NODE).stream()
        .filter(node -> node.setting("dfs.datanode.address").equals(address))
        .findAny()
        .orElseThrow();
  }

  @Test
  @Order(5)
  void aHangingCommandIsKilledAndTheSkippedStaySkipped() throws Exception {
    operator.fault("switch", last, "rm $f; sleep 600");
    assertThat(operator.roll("skip", "b").succeed()).contains("Skipped: web b");

    String out = operator.roll("resume").succeed();

    assertThat(out).contains("switch was killed after 15 s. Trying again", "upgrade: finished");
    assertThat(operator.count("start namenode")).isEqualTo(1);
    assertThat(operator.file("a")).hasContent("drain\n3.3.6");
    assertThat(operator.file("b")).doesNotExist();
    assertThat(hdfs.getFileStatus(path("/single")).getReplication()).isEqualTo((short) 1);
    assertThat(operator.file("cluster.roll/0002-upgrade.html"))
        .content()
        .contains("switch was killed");
  }

  @Test
  @Order(6)
  void aDaemonWithoutTheAgentCannotBeShownToGoBack() throws Exception {
    Daemon node = operator.sandbox.first(Role.NODE_MANAGER);
    String address = node.setting("yarn.nodemanager.webapp.address");

    node.javaOptions().restart();
    assertThat(operator.roll("plan", "--goal", "downgrade").fail())
        .contains("no way back for: nodemanager " + address + " (it does not report");

    node.javaOptions(Hadoops.AGENT).restart();
    operator.roll("plan", "--goal", "downgrade").succeed();
    await().until(() -> operator.roll("healthy", "localhost").exitCode() == 0);
  }

  @Test
  @Order(7)
  void clientsFinalizeAndCommitAreStepsOfTheirOwn() throws Exception {
    assertThat(operator.file("c")).doesNotExist();
    operator.roll("clients").succeed();
    assertThat(operator.file("d")).hasContent("3.3.6");
    assertThat(operator.roll("commit", "--yes").fail()).contains("Finalize it first");
    assertThat(operator.roll("finalize").err())
        .contains("gives up the rollback", "Still on Hadoop 2: none", "add --yes");
    operator.roll("finalize", "--yes").succeed();
    assertThat(operator.roll("commit").err()).contains("gives up the downgrade", "add --yes");

    assertThat(operator.roll("commit", "--yes", "--json").succeed())
        .contains("\"type\":\"FINISHED\"");

    assertThat(operator.roll("downgrade").fail()).contains("there is no way back", "was committed");
    Path storage = Path.of(operator.sandbox.first(Role.NAME_NODE).setting("hadoop.tmp.dir"));
    assertThat(storage.resolve("dfs/name/current/VERSION")).content().contains("layoutVersion=-66");
    assertThat(hdfs.open(path("/single"))).hasBinaryContent(new byte[] {1});
  }
}
