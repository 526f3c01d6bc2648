package dev.crossfade.it.checks;

import static dev.crossfade.it.support.Hadoops.path;
import static dev.crossfade.it.support.SubmittedJob.options;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.crossfade.checks.scan.Job;
import dev.crossfade.checks.scan.running.RunningApplications;
import dev.crossfade.cluster.conf.ClientSettings;
import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.checks.job.Shout;
import dev.crossfade.it.engines.EngineCluster;
import dev.crossfade.it.engines.Spark;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.Jdks;
import dev.crossfade.it.support.Sandboxes;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.it.support.Yarn;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.state.ResourceManagerClient;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.PrivilegedExceptionAction;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ApplicationReport;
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

/** {@code scan --running}, {@code compare} and {@code doctor} while jobs are being moved. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class SwitchChecksIT {
  private static final String USER = System.getProperty("user.name");

  private Sandbox sandbox;
  private Yarn yarn;
  private FileSystem hdfs;
  private Daemon node;

  /** It has no NodeManager at first, so that applications wait with their files staged. */
  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandboxes.withQuickCloses(directory);
    sandbox
        .set("yarn.acl.enable", "true")
        .set("yarn.admin.acl", "ops")
        .set("yarn.scheduler.capacity.root.acl_administer_queue", "ops");
    sandbox.addMasters(Hadoops.NEW);
    sandbox
        .first(Role.RESOURCE_MANAGER)
        .javaOptions(Hadoops.AGENT, "-Duser.name=rm", "-DHADOOP_USER_NAME=rm");
    sandbox.start();
    yarn = new Yarn(sandbox);
    hdfs = FileSystem.get(yarn.conf());
    try (OutputStream out = hdfs.create(path("/in/lines"))) {
      out.write("one\n".getBytes(UTF_8));
    }
  }

  @AfterAll
  void stop() {
    try (Sandbox started = sandbox) {
      yarn.close();
    }
  }

  @Test
  @Order(1)
  void eachApplicationIsScannedOrSaidToBeUnread() throws Exception {
    List<JavaProcess> clients = submitEachKind();

    Cli run = crossfade("scan", "--running", "--json");
    Cli stranger = crossfadeAs("eve", "scan", "--running", "--allow-unchecked");
    Set<Path> copies = copiesOfPig();
    for (ApplicationReport application : yarn.client().getApplications()) {
      yarn.client().killApplication(application.getApplicationId());
    }

    Map<String, JsonNode> jobs = new HashMap<>();
    new ObjectMapper()
        .readTree(run.out())
        .get("jobs")
        .forEach(job -> jobs.put(job.get("name").asText(), job));
    assertSoftly(
        softly -> {
          softly.assertThat(run.exitCode()).isOne();
          softly.assertThat(jobs).hasSameSizeAs(clients);
          softly
              .assertThat(summaryOf(jobs.get("old")))
              .startsWith("links if borrowing, hadoop-first, [\"job.jar\",\"pig-0.17.0.jar\"]");
          softly
              .assertThat(summaryOf(jobs.get("declines")))
              .startsWith("does not link, hadoop-first, [\"job.jar\",\"renamed.jar\"]");
          softly
              .assertThat(summaryOf(jobs.get("new")))
              .startsWith("does not link, job-classloader, [\"job.jar\",\"pig-0.17.0.jar\"]");
          softly
              .assertThat(summaryOf(jobs.get("elsewhere")))
              .contains("not checked", "yarn.app.mapreduce.am.staging-dir");
          softly
              .assertThat(summaryOf(jobs.get("cluster")))
              .startsWith("does not link, hadoop-first, [\"SparkWords.jar\",\"pig-0.17.0.jar\"]");
          softly.assertThat(summaryOf(jobs.get("words"))).contains("not checked", "client mode");
          if (jobs.containsKey("spark2")) {
            softly
                .assertThat(summaryOf(jobs.get("spark2")))
                .contains("checked in part", "[\"SparkWords.jar\"]", "local:/opt/a.jar is on the");
          }
          softly.assertThat(copies).as("one download for three paths").hasSize(1);
          softly.assertThat(stranger.exitCode()).isOne();
          softly
              .assertThat(stranger.out())
              .contains("this user may not read", "Not checked: " + clients.size() + ".");
        });
  }

  private List<JavaProcess> submitEachKind() throws Exception {
    Path pig = Jars.of("org.apache.pig:pig:0.17.0").without("*").resolve().get(0);
    Path renamed = Files.copy(pig, sandbox.directory().resolve("renamed.jar"));
    String onHdfs = EngineCluster.upload(sandbox, pig);
    Spark spark =
        Spark.withoutHadoop(
            "org.apache.spark:spark-yarn_2.12:3.3.3", sandbox.directory(), Jdks.OWN);
    List<JavaProcess> clients =
        new ArrayList<>(
            List.of(
                shout(Hadoops.OLD, "old", "-libjars", onHdfs),
                shout(
                    Hadoops.OLD,
                    "declines",
                    "-files",
                    renamed,
                    "-Dcrossfade.job.old-libraries=false"),
                shout(Hadoops.NEW, "new", "-libjars", pig, "-Dmapreduce.job.classloader=true"),
                shout(Hadoops.OLD, "elsewhere", "-Dyarn.app.mapreduce.am.staging-dir=/other"),
                words(spark, "cluster", "spark.app.name=cluster", "spark.jars=" + onHdfs),
                words(spark, "client")));
    if (System.getenv("JAVA8_HOME") != null) {
      Path home = sandbox.directory().resolve("spark2");
      Spark spark2 =
          Spark.withoutHadoop("org.apache.spark:spark-yarn_2.11:2.4.8", home, Jdks.JAVA_8);
      clients.add(words(spark2, "cluster", "spark.app.name=spark2", "spark.jars=local:/opt/a.jar"));
    }
    await()
        .atMost(Duration.ofMinutes(3))
        .until(
            () ->
                !clients.stream().allMatch(JavaProcess::isAlive)
                    || yarn.client().getApplications().size() == clients.size());
    for (JavaProcess client : clients) {
      assertThat(client.isAlive()).as(client.output()).isTrue();
    }
    return clients;
  }

  private Set<Path> copiesOfPig() throws IOException {
    Set<Path> copies = new HashSet<>();
    ClientSettings settings = new ClientSettings(sandbox.confDirectory(), Map.of());
    try (RunningApplications running = new RunningApplications(settings)) {
      for (Job job : running.fetch(List.of(USER), List.of())) {
        if (job.jars.size() > 1) {
          copies.add(job.jars.get(1).toRealPath());
        }
      }
    }
    return copies;
  }

  private JavaProcess shout(Distribution client, String name, Object... generic)
      throws IOException {
    return sandbox
        .client(client)
        .addJar(SubmittedJob.jarOfPackage(Shout.class, sandbox))
        .run(
            Shout.class.getName(),
            options(List.of(generic), name, "/in", "/out/" + name).toArray(String[]::new));
  }

  private JavaProcess words(Spark spark, String mode, String... settings) throws IOException {
    return spark.words(mode, settings).start(sandbox, "/in", "/out/words", Path.of("cat"));
  }

  private static String summaryOf(JsonNode job) {
    return job == null
        ? "absent"
        : String.join(
            ", ",
            job.get("verdict").asText(),
            job.get("classOrder").asText(),
            job.get("jars").toString(),
            job.get("reason").asText());
  }

  @Test
  @Order(2)
  void afterTheSwitchNoJobIsMovedBackAndNoLeaderIsMovedForward() throws Exception {
    node = Hadoops.PLUGIN.installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.NEW));
    node.javaOptions(Hadoops.AGENT);
    sandbox.start();
    Cli.policy(node, "set", "--default", "hadoop3", "--rule", "use hadoop2 when name=kept")
        .succeed();
    Path jobs =
        Files.writeString(
            sandbox.directory().resolve("jobs.yaml"),
            """
            - {name: moved, output: /out/moved, command: SHOUT moved /in /out/moved}
            - {name: kept, output: /out/kept, command: SHOUT kept /in /out/kept}
            """
                .replace("SHOUT", JobCommand.of(Shout.class, Hadoops.OLD, sandbox)));

    assertThat(crossfade("compare", "--shadow-timeout=90", "--jobs=" + jobs).succeed())
        .containsSubsequence(
            "moved: MATCHED",
            "Leader: hadoop3",
            "Shadow: hadoop2",
            "it already runs on hadoop3",
            "kept: MATCHED",
            "Leader: hadoop2",
            "Shadow: hadoop3",
            "Remove that rule, or put this one before it: use hadoop3 when user=" + USER)
        .doesNotContain("crossfade policy set");
  }

  @Test
  @Order(3)
  void doctorFindsHiddenApplicationsAndSkippedRules() throws Exception {
    ApplicationId id = yarn.client().getApplications().get(0).getApplicationId();
    assertThat(reportFor("nm", id).getDiagnostics()).isEqualTo("N/A");
    assertThat(reportFor("rm", id).getDiagnostics()).isNotEqualTo("N/A");
    assertThat(reportFor("ops", id).getDiagnostics()).isNotEqualTo("N/A");

    assertThat(crossfade("doctor", "--ignore=daemon-start", "-Dcrossfade.runtimes=hadoop3").out())
        .contains("ERROR policy", "--remove-rule 'use hadoop2 when name=kept'")
        .contains("WARNING hidden-applications", "yarn.admin.acl=" + USER + ",ops")
        .doesNotContain("could not be read");
  }

  private ApplicationReport reportFor(String user, ApplicationId id) throws Exception {
    PrivilegedExceptionAction<ApplicationReport> ask =
        () -> {
          try (ResourceManagerClient manager = new ResourceManagerClient(yarn.conf())) {
            return manager.report(id).orElseThrow();
          }
        };
    return UserGroupInformation.createRemoteUser(user).doAs(ask);
  }

  private Cli crossfade(String... arguments) throws Exception {
    return crossfadeAs(USER, arguments);
  }

  private Cli crossfadeAs(String user, String... arguments) throws Exception {
    ProcessBuilder command = Cli.command(arguments);
    Path conf = node == null ? sandbox.confDirectory() : node.confDirectory();
    command.environment().put("HADOOP_CONF_DIR", conf.toString());
    command.environment().put("HADOOP_USER_NAME", user);
    Cli run = Cli.run(command);
    System.out.println(run.out() + run.err());
    return run;
  }
}
