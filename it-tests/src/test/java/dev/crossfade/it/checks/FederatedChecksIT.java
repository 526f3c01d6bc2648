package dev.crossfade.it.checks;

import static dev.crossfade.it.support.Hadoops.path;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.checks.job.Greet;
import dev.crossfade.it.checks.job.Shout;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Federation;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.KeyStores;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Ports;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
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

/**
 * {@code doctor} and {@code compare} on two nameservices with no standby: "old" on Hadoop 2, in an
 * upgrade that is not finalized, and "new" on stock Hadoop 3.
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class FederatedChecksIT {
  private static final String SERVERS = "org.apache.hadoop.hdfs.server.namenode.";
  private static final String STRIPED = "XOR-2-1-1024k";
  private static final String SECONDARY = "dfs.namenode.secondary.http-address.";

  private Sandbox sandbox;
  private Daemon node;
  private DistributedFileSystem older;
  private DistributedFileSystem newer;
  private String shout;
  private String greet;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandbox.in(directory);
    String keys = KeyStores.create(directory, "key");
    Federation federation = new Federation(sandbox, "old", "new");
    sandbox
        .set(Federation.OWN_NAMESERVICE, "${service}")
        .set("dfs.namenode.checkpoint.dir", "${hadoop.tmp.dir}/checkpoints-${service}")
        .set("dfs.namenode.redundancy.considerLoad", "false")
        .set("dfs.encryption.key.provider.uri", keys);
    Daemon nameNode =
        sandbox
            .add(Role.NAME_NODE, Hadoops.OLD)
            .javaOptions("-Dservice=old", KeyStores.FILTER)
            .arguments("-upgrade");
    sandbox.start();
    String cluster =
        new ObjectMapper()
            .readTree(nameNode.jmx("Hadoop:name=NameNodeInfo,*"))
            .findPath("ClusterId")
            .asText();
    server("new", Hadoops.NEW, "NameNode", "-format", "-clusterid", cluster).succeed();
    server("new", Hadoops.NEW, "NameNode");
    for (int i = 0; i < 2; i++) {
      sandbox.add(Role.DATA_NODE, Hadoops.NEW).javaOptions(Hadoops.AGENT);
    }
    sandbox.add(Role.RESOURCE_MANAGER, Hadoops.OLD);
    sandbox.add(Role.HISTORY_SERVER, Hadoops.OLD);
    node =
        Hadoops.PLUGIN
            .installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.OLD))
            .javaOptions(Hadoops.AGENT);
    sandbox.start();
    older = federation.newClient("old");
    newer = federation.newClient("new");
    await().ignoreExceptions().until(() -> newer.getDataNodeStats().length == 2);
    write(older, "/in/lines");
    shout = JobCommand.of(Shout.class, Hadoops.OLD, sandbox);
    // Hadoop 2 cannot close an encrypted file on this JDK.
    greet = JobCommand.of(Greet.class, Hadoops.NEW, sandbox);
  }

  private String setting(String key) {
    return sandbox.settings().get(key);
  }

  private JavaProcess server(String service, Distribution hadoop, String name, String... arguments)
      throws IOException {
    // Maven's jars lack the web pages, and a web server needs at least their directory.
    Path pages = sandbox.directory().resolve("pages");
    Files.createDirectories(pages.resolve("webapps/secondary"));
    return sandbox
        .client(hadoop)
        .addJar(pages)
        .addJavaOption("-Dservice=" + service)
        .run(SERVERS + name, arguments);
  }

  private static void write(FileSystem files, String file) throws IOException {
    try (OutputStream out = files.create(path(file))) {
      out.write("one\ntwo\n".getBytes(UTF_8));
    }
  }

  @AfterAll
  void stop() {
    sandbox.close();
  }

  @Test
  @Order(1)
  void eachNameServicesFaultsAreFoundAndTheirFixesWork() throws Exception {
    write(older, "/lost");
    older
        .getClient()
        .reportBadBlocks(
            older
                .getClient()
                .getLocatedBlocks("/lost", 0)
                .getLocatedBlocks()
                .toArray(LocatedBlock[]::new));
    newer.enableErasureCodingPolicy(STRIPED);
    newer.mkdirs(path("/striped"));
    newer.setErasureCodingPolicy(path("/striped"), STRIPED);
    write(newer, "/striped/file");

    JsonNode report = doctor();

    assertThat(report.get("checked").toString())
        .contains("2 x DataNode 3.3.6", "1 x NameNode 2.7.3", "1 x NameNode 3.3.6");
    assertThat(report.get("notChecked").toString())
        .contains("SecondaryNameNode of old", "SecondaryNameNode of new");
    assertThat(findings(report, "erasure-coding"))
        .singleElement()
        .satisfies(found -> assertOn(found, "new"));
    assertThat(findings(report, "hdfs-ha").toString())
        .contains("NameNode of new", "NameNode of old");
    List<JsonNode> health = findings(report, "hdfs-health");
    assertThat(health).hasSize(2).allSatisfy(found -> assertOn(found, "old"));
    assertThat(runFix(health.get(0), "dfsadmin", "DFSAdmin"))
        .contains("Finalize upgrade successful");
    assertThat(runFix(health.get(1), "fsck", "DFSck")).contains("/lost");
    older.delete(path("/lost"), false);
    newer.delete(path("/striped"), true);

    JsonNode fixed = doctor();

    assertThat(findings(fixed, "hdfs-health")).isEmpty();
    assertThat(findings(fixed, "erasure-coding")).isEmpty();
  }

  private void assertOn(JsonNode finding, String service) {
    assertThat(finding.get("daemons").valueStream().map(JsonNode::asText))
        .containsExactly("NameNode " + setting("dfs.namenode.http-address." + service));
  }

  /** Runs the command that ends the fix, and returns what it prints. */
  private String runFix(JsonNode finding, String command, String tool) throws IOException {
    String fix = finding.get("fix").asText();
    assertThat(fix).contains("hdfs " + command + " -fs " + older.getUri());
    JavaProcess run =
        sandbox
            .client(Hadoops.OLD)
            .run(
                "org.apache.hadoop.hdfs.tools." + tool,
                fix.split("hdfs " + command + " ", 2)[1].split(" "));
    await().until(() -> !run.isAlive());
    return run.output();
  }

  @Test
  @Order(2)
  void aSecondaryNameNodeNeedsTheAgentOnHadoop3() throws Exception {
    for (String service : List.of("old", "new")) {
      sandbox.set(SECONDARY + service, Ports.nextAddress());
    }
    String[] addresses = {
      "-D" + SECONDARY + "old=" + setting(SECONDARY + "old"),
      "-D" + SECONDARY + "new=" + setting(SECONDARY + "new")
    };
    List<JavaProcess> secondaries =
        List.of(
            server("old", Hadoops.OLD, "SecondaryNameNode"),
            server("new", Hadoops.NEW, "SecondaryNameNode"));
    for (JavaProcess secondary : secondaries) {
      await()
          .until(() -> secondary.output().contains("Web server init done") || !secondary.isAlive());
    }

    JsonNode report = doctor(addresses);

    assertThat(report.get("checked").toString())
        .contains("1 x SecondaryNameNode 2.7.3", "1 x SecondaryNameNode 3.3.6");
    assertThat(report.get("notChecked").toString()).doesNotContain("SecondaryNameNode");
    assertThat(findings(report, "unreachable")).isEmpty();
    assertThat(findings(report, "agent").toString())
        .contains("SecondaryNameNode " + setting(SECONDARY + "new"))
        .doesNotContain(setting(SECONDARY + "old"));
  }

  @Test
  @Order(3)
  void aCounterThatDiffersCountsUnlessItIsIgnored() throws Exception {
    JsonNode job =
        onlyJob(
            compare(
                "/out/counted",
                shout + " -Dquirk=count counted /in /out/counted",
                "--ignore-counter=SHADOWS"),
            1);

    assertThat(job.get("verdict").asText()).isEqualTo("different");
    assertThat(job.get("notes").toString())
        .contains("The counter Shout:SHADOWS is 0 on the leader and 2 on the shadow.")
        .doesNotContain("Records that differ");

    String output = newer.getUri() + "/out/ignored";
    job =
        onlyJob(
            compare(
                output,
                shout + " -Dquirk=count ignored /in " + output,
                "--ignore-counter=.*:SHADOWS",
                "--max-slowdown=100"),
            0);

    assertThat(job.get("verdict").asText()).isEqualTo("matched");
    assertThat(job.get("counters").toString())
        .contains("\"Shout:LINES\":[2,2]")
        .doesNotContain("SHADOWS");
  }

  @Test
  @Order(4)
  void anEncryptedOutputIsShadowedOnlyIntoAZone() throws Exception {
    older.mkdirs(path("/zone"));
    older.createEncryptionZone(path("/zone"), "key");
    String command = greet + " /zone/day/out CROSSFADE_RUNTIME";

    assertThat(compare("/zone/day/out", command).fail())
        .contains("nothing was run", "/zone/day/out is encrypted", "--scratch");
    assertThat(older.listStatus(path("/zone"))).isEmpty();

    JsonNode job = onlyJob(compare("/zone/day/out", command, "--scratch=/zone/shadows"), 0);

    assertThat(job.get("verdict").asText()).isEqualTo("matched");
    assertThat(job.at("/outputs/0/shadowRecords").asInt()).isOne();
    assertThat(older.listStatus(path("/zone/shadows"))).isEmpty();
  }

  @Test
  @Order(5)
  void anApplicationThatIsNotMapReduceIsTimedToo() throws Exception {
    Cli run = compare("/out/slow", greet + " /out/slow CROSSFADE_RUNTIME", "--max-slowdown=0.01");

    JsonNode job = onlyJob(run, 1);
    assertThat(job.get("verdict").asText()).isEqualTo("slower");
    assertThat(job.findValuesAsText("type")).containsExactly("YARN", "YARN");
    assertThat(job.at("/leader/applications/0/runtime").asText()).isEqualTo("hadoop2");
    assertThat(job.at("/shadow/applications/0/runtime").asText()).isEqualTo("hadoop3");
    assertThat(job.get("counters")).isEmpty();
    assertThat(new ObjectMapper().readTree(run.out()).get("rules")).isEmpty();
  }

  @Test
  @Order(6)
  void anApplicationThatDoesNotAskForTheRuntimeShowsNothing() throws Exception {
    JsonNode job = onlyJob(compare("/out/deaf", greet + " /out/deaf"), 1);

    assertThat(job.get("verdict").asText()).isEqualTo("inconclusive");
    assertThat(job.get("notes").toString())
        .contains("The shadow ran application_", "on hadoop2", "CROSSFADE_RUNTIME");
  }

  private JsonNode doctor(String... options) throws Exception {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.add("--ignore=daemon-start");
    return new ObjectMapper().readTree(crossfade("doctor", arguments).out());
  }

  private static List<JsonNode> findings(JsonNode report, String id) {
    return report
        .get("findings")
        .valueStream()
        .filter(finding -> finding.get("id").asText().equals(id))
        .toList();
  }

  private Cli compare(String output, String command, String... options) throws Exception {
    return crossfade(
        "compare",
        SubmittedJob.options(
            "--shadow-timeout=60",
            "--output",
            output,
            List.of(options),
            "--",
            List.of(command.split(" "))));
  }

  private static JsonNode onlyJob(Cli run, int exitCode) throws IOException {
    assertThat(run.exitCode()).as(run.toString()).isEqualTo(exitCode);
    return new ObjectMapper().readTree(run.out()).at("/jobs/0");
  }

  private Cli crossfade(String command, List<String> arguments) throws Exception {
    Cli run =
        Cli.run(
            SubmittedJob.options(command, "--json", "--conf", node.confDirectory(), arguments)
                .toArray(String[]::new));
    System.out.println(run.out() + run.err());
    return run;
  }
}
