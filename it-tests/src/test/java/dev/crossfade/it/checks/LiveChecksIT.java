package dev.crossfade.it.checks;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.checks.job.Shout;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.roll.rehearsal.WordCountRun;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.SafeModeAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** {@code doctor}, {@code diff} and {@code compare} on one HA cluster that is partly upgraded. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class LiveChecksIT {
  private Sandbox sandbox;
  private Daemon oldNode;
  private Daemon newNode;
  private FileSystem hdfs;
  private String shout;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandbox.in(directory);
    for (Map.Entry<String, String> setting : SiteFiles.PINNED.entrySet()) {
      sandbox.set(setting.getKey(), setting.getValue());
    }
    sandbox.addHaMasters(Hadoops.OLD);
    sandbox.add(Role.HISTORY_SERVER, Hadoops.OLD);
    oldNode = addNode(Hadoops.OLD);
    newNode = addNode(Hadoops.NEW);
    sandbox.start();
    sandbox.standby(Role.RESOURCE_MANAGER).javaOptions(Hadoops.AGENT).upgradeTo(Hadoops.NEW);
    sandbox.awaitWritable();
    SiteFiles.writeScripts(oldNode.confDirectory(), Hadoops.PLUGIN_JAR, Hadoops.AGENT_JAR);
    SiteFiles.addLevelDb(oldNode.confDirectory());
    hdfs = FileSystem.newInstance(WordCountRun.confOf(sandbox));
    write("/in/lines", "one\ntwo\nthree\n");
    shout = JobCommand.of(Shout.class, Hadoops.OLD, sandbox);
  }

  private Daemon addNode(Distribution hadoop) throws IOException {
    return Hadoops.PLUGIN
        .installOn(sandbox.add(Role.NODE_MANAGER, hadoop))
        .javaOptions(Hadoops.AGENT);
  }

  private void write(String file, String text) throws IOException {
    try (OutputStream out = hdfs.create(path(file))) {
      out.write(text.getBytes(UTF_8));
    }
  }

  @AfterAll
  void stop() {
    sandbox.close();
  }

  private Cli crossfade(String... arguments) throws Exception {
    ProcessBuilder command = Cli.command(arguments);
    command.environment().put("HADOOP_CONF_DIR", oldNode.confDirectory().toString());
    Cli run = Cli.run(command);
    System.out.println(run.out() + run.err());
    return run;
  }

  private static String web(Daemon node) {
    return node.setting("yarn.nodemanager.webapp.address");
  }

  @Test
  @Order(1)
  void aCorrectClusterHasNoFindingAndPassesTheProbe() throws Exception {
    // The free space is this machine's.
    assertThat(crossfade("doctor", "--probe", "--probe-timeout=90", "--headroom=0").succeed())
        .contains(
            "2 x NameNode 2.7.3",
            "1 x NodeManager 3.3.6",
            "1 x ResourceManager 3.3.6",
            "1 x DataNode",
            "1 x history server")
        .contains(
            "A job ran on hadoop2 (Hadoop 2.7.3)",
            "A job ran on hadoop3 (Hadoop 3.3.6)",
            "of the JournalNode, NameNode, ZKFC, DataNode, ResourceManager, NodeManager and"
                + " history",
            "No findings.")
        .containsOnlyOnce("Not checked")
        .contains("Not checked: The start scripts of");
    assertThat(hdfs.listStatus(hdfs.getHomeDirectory())).isEmpty();
  }

  @Test
  @Order(2)
  void diffReadsDaemonsOfBothVersions() throws Exception {
    Cli daemons = crossfade("diff", "http://" + web(oldNode), "http://" + web(newNode));
    assertThat(daemons.exitCode()).isEqualTo(1);
    assertThat(daemons.out())
        .contains(
            "yarn.nodemanager.address\n    A: " + oldNode.nodeId(),
            "yarn.nodemanager.process-kill-wait.ms")
        .doesNotContain("zk-address", "hadoop.zk.address", "dfs.namenode.checkpoint.period");
    Cli own =
        crossfade(
            "diff",
            oldNode.confDirectory().toString(),
            "http://" + web(oldNode),
            "--home",
            Hadoops.OLD.home().toString());
    assertThat(own.out())
        .contains("the daemon at")
        .doesNotContain(
            "yarn.scheduler.capacity", "Defaults that change", "yarn.nodemanager.address\n");
  }

  @Test
  @Order(3)
  void anUnchangedJobMatchesAndGetsItsRule() throws Exception {
    List<String> arguments =
        new ArrayList<>(List.of("compare", "--shadow-timeout=60", "--output", "/out/same/", "--"));
    arguments.addAll(List.of(shout.split(" ")));
    arguments.addAll(List.of("Bob's report 2024-05-01", "/in", "hdfs://sandbox/out/same"));
    assertThat(crossfade(arguments.toArray(String[]::new)).succeed())
        .contains(
            "job: MATCHED",
            "Leader: hadoop2",
            "Shadow: hadoop3",
            "3 records, and 3 in the shadow's",
            "Counters: 3 compared")
        .contains(
            "--rule 'use hadoop3 when user="
                + System.getProperty("user.name")
                + " name=\"Bob'\\''s report *\"'");
    assertThat(hdfs.open(path("/out/same/part-m-00000"))).hasContent("ONE\nTWO\nTHREE\n");
    assertThat(hdfs.listStatus(path("crossfade-shadows"))).isEmpty();
  }

  @Test
  @Order(4)
  void aBatchEndsInAVerdictForEachJob() throws Exception {
    Map<String, JsonNode> jobs =
        batch(
            """
            - name: different
              output: /out/version
              command: SHOUT -Dquirk=version version /in /out/version
            - name: leader-changed
              output: /out/trespass
              command: SHOUT -Dquirk=trespass trespass /in /out/trespass
            - name: shadow-failed
              output: /out/fails
              command: test $CROSSFADE_SHADOW = false && SHOUT -Dmapreduce.job.tags=own fails /in /out/fails
            - name: leader-failed
              output: /out/same
              command: SHOUT same /in /out/same
            - name: inconclusive
              output: /out/same
              command: echo /out/same
            - name: leader-only
              leader-only: true
              command: test $CROSSFADE_RUNTIME = hadoop2
            """,
            "--shadow-timeout=40");
    assertThat(jobs)
        .hasSize(6)
        .allSatisfy((name, job) -> assertThat(job.path("verdict").asText()).isEqualTo(name));
    JsonNode different = jobs.get("different");
    assertThat(different.at("/outputs/0/onlyInLeader")).hasToString("[\"part: Hadoop 2.7.3\"]");
    assertThat(different.at("/outputs/0/onlyInShadow")).hasToString("[\"part: Hadoop 3.3.6\"]");
    assertThat(different.at("/counters/Shout:SHADOWS")).hasToString("[0,1]");
    assertThat(hdfs.globStatus(path("crossfade-shadows/*/output"))).hasSize(2);
    assertThat(jobs.get("leader-failed").path("shadow").isNull()).isTrue();
  }

  @Test
  @Order(5)
  void aShadowThatHangsIsStoppedWithItsApplication() throws Exception {
    JsonNode job =
        batch(
                "- {name: hang, output: /out/hang, command: SHOUT -Dquirk=hang hang /in /out/hang}",
                "--shadow-timeout=10")
            .get("hang");
    assertThat(job.path("notes").toString()).contains("stopped at the time limit");
    String application = "/ws/v1/cluster/apps/" + job.at("/shadow/applications/0/id").asText();
    await()
        .until(
            () ->
                sandbox
                    .active(Role.RESOURCE_MANAGER)
                    .get(application)
                    .contains("\"state\":\"KILLED\""));
  }

  private Map<String, JsonNode> batch(String yaml, String... options) throws Exception {
    Path file =
        Files.writeString(sandbox.directory().resolve("jobs.yaml"), yaml.replace("SHOUT", shout));
    Cli run =
        crossfade(
            Stream.concat(
                    Stream.of("compare", "--json", "--jobs", file.toString()), Stream.of(options))
                .toArray(String[]::new));
    assertThat(run.exitCode()).isEqualTo(1);
    JsonNode report = new ObjectMapper().readTree(run.out());
    assertThat(report.get("rules")).isEmpty();
    Map<String, JsonNode> jobs = new HashMap<>();
    report.path("jobs").forEach(job -> jobs.put(job.path("name").asText(), job));
    return jobs;
  }

  @Test
  @Order(6)
  void aForceRuleFoolsNeitherTheProbeNorCompare() throws Exception {
    Cli.policy(oldNode, "set", "--rule", "force hadoop2").succeed();
    assertThat(findings("--probe", "--probe-timeout=60", "--headroom=0"))
        .singleElement()
        .asString()
        .contains("probe", "asks for hadoop3 (Hadoop 3.3.6) runs on Hadoop 2.7.3");
    JsonNode job =
        batch(
                "- {name: forced, output: /out/forced, command: SHOUT forced /in /out/forced}",
                "--leader=hadoop3")
            .get("forced");
    assertThat(job.toString())
        .contains("inconclusive", "on hadoop2, because of the rule: force hadoop2");
  }

  @Test
  @Order(7)
  void eachLiveFaultHasItsOwnFinding() throws Exception {
    write("/crossfade/policy/000009", "default hadoop9\n");
    assertThat(findings("--headroom=0"))
        .singleElement()
        .asString()
        .contains("\"policy\"", "hadoop9");

    Daemon bare =
        sandbox
            .add(Role.NODE_MANAGER, Hadoops.NEW)
            .set("yarn.nodemanager.recovery.enabled", "false");
    Path otherHome =
        Hadoops.splitCopy(Hadoops.release("3.4.1"), sandbox.directory().resolve("other"));
    Daemon odd =
        addNode(Hadoops.OLD)
            .set("crossfade.runtime.hadoop3.home", otherHome.toString())
            .javaOptions(Hadoops.AGENT + "=off=libjars");
    Path badDisk = Files.createFile(sandbox.directory().resolve("bad-disk"));
    Daemon stock =
        sandbox
            .add(Role.DATA_NODE, Hadoops.release("2.10.2"))
            .set("dfs.encrypt.data.transfer", "true")
            .set("dfs.datanode.data.dir", badDisk + ",${hadoop.tmp.dir}/good-disk")
            .set("dfs.datanode.failed.volumes.tolerated", "1");
    sandbox.start();
    Files.delete(otherHome.resolve("hadoop-common-3.4.1.jar"));
    sandbox.first(Role.HISTORY_SERVER).kill();
    hdfs.setPermission(path("/crossfade"), FsPermission.valueOf("drwxrwxrwx"));
    ((DistributedFileSystem) hdfs).setSafeMode(SafeModeAction.ENTER);
    await()
        .until(
            () ->
                sandbox
                    .active(Role.RESOURCE_MANAGER)
                    .jmx("Hadoop:name=RMNMInfo,*")
                    .contains("is broken"));

    String dataNode = stock.setting("dfs.datanode.http.address");
    List<String> found = findings("--headroom=100");
    List<List<String>> expected =
        List.of(
            List.of("\"unreachable\"", "history server"),
            List.of("\"plugin\"", web(bare)),
            List.of("\"state-folder\"", "chmod 755"),
            List.of("\"nm-recovery\"", web(bare)),
            List.of("\"agent\"", web(bare)),
            List.of("\"sasl-qop\"", dataNode),
            List.of("\"runtimes-differ\"", "'3.4.1' here and '3.3.6' elsewhere", web(odd)),
            List.of("\"broken-runtime\"", web(odd)),
            List.of("\"hdfs-health\"", "safe mode"),
            List.of("\"failed-disk\"", dataNode),
            List.of("\"disk-headroom\"", dataNode),
            List.of("\"patch-off\"", "libjars", web(odd)));
    assertThat(found)
        .zipSatisfy(
            expected,
            (finding, words) ->
                assertThat(finding).contains(words).doesNotContain(web(oldNode), web(newNode)));
    assertThat(findings("-Dcrossfade.formats=hadoop3"))
        .anyMatch(finding -> finding.contains("early-commit"));
  }

  private List<String> findings(String... options) throws Exception {
    Cli run =
        crossfade(
            Stream.concat(
                    Stream.of("doctor", "--json", "--ignore=daemon-start"), Stream.of(options))
                .toArray(String[]::new));
    assertThat(run.exitCode()).isEqualTo(1);
    return new ObjectMapper()
        .readTree(run.out())
        .path("findings")
        .valueStream()
        .map(JsonNode::toString)
        .toList();
  }
}
