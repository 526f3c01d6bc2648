package dev.crossfade.it.roll;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.checks.doctor.FindingType;
import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Operator;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.sandbox.jobs.PlainWordCount;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.stream.Stream;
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

/** Steps that fail on a secured cluster without HA. The roll has a keytab, and no ticket cache. */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RollFailuresIT {
  private static final String WEB = "yarn.nodemanager.webapp.address";
  private static final String ADMINS_ONLY = "hadoop.security.instrumentation.requires.admin";

  private Operator operator;
  private Sandbox sandbox;
  private Daemon canary;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    operator = new Operator(directory);
    sandbox = operator.sandbox;
    sandbox.set("hadoop.kerberos.min.seconds.before.relogin", "1");
    operator.startSecured(2);
    canary =
        sandbox.all(Role.NODE_MANAGER).stream()
            .min(Comparator.comparing(node -> node.setting(WEB)))
            .orElseThrow();
    // Each roll outlasts its first ticket.
    Path realm =
        Files.writeString(
            operator.file("short-tickets.conf"),
            Files.readString(operator.file("krb5.conf"))
                .replace("[libdefaults]", "[libdefaults]\n  ticket_lifetime = 20"));
    operator.environment.put("CROSSFADE_OPTS", "-Djava.security.krb5.conf=" + realm);
    operator.environment.put("KRB5CCNAME", operator.file("no-tickets").toString());
    operator.edit("  check-image: .*\n", "");
    // What doctor would find is what these tests go on to meet.
    operator.edit(
        "ignore: \\[.*]",
        Stream.of(FindingType.values())
            .filter(type -> type != FindingType.PROBE)
            .map(String::valueOf)
            .collect(joining(", ", "ignore: [", "]")));
  }

  @AfterAll
  void stop() throws IOException {
    operator.close();
  }

  @Test
  @Order(1)
  void aNodeThatAnswers403IsRestartedAndAFailedApplicationPausesTheRoll() throws Exception {
    canary.stop();
    canary.set(ADMINS_ONLY, "true").set("hadoop.security.authorization", "true");
    canary.set("yarn.admin.acl", "nobody").launch();
    await()
        .untilAsserted(
            () -> assertThatThrownBy(() -> canary.get("/jmx")).hasMessageContaining("code: 403"));
    canary
        .set(ADMINS_ONLY, "false")
        .set("hadoop.security.authorization", "false")
        .set("yarn.admin.acl", "*");
    operator.edit("failed-applications: \\d+", "failed-applications: 0");
    operator.edit(
        "commands:\n", "commands:\n  check: touch checking; until [ -e go ]; do sleep .1; done\n");

    Process roll = operator.begin("restart", "--role", "nodemanager");
    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> Files.exists(operator.file("checking")) || !roll.isAlive());
      sandbox
          .client(Hadoops.OLD)
          .addJar(OwnJars.jarOf(PlainWordCount.class))
          .run(PlainWordCount.class.getName(), "/tmp/has-no-input")
          .succeed();
      Daemon manager = sandbox.first(Role.RESOURCE_MANAGER);
      await().until(() -> manager.log().contains("finalStatus=FAILED"));
    } finally {
      Files.createFile(operator.file("go"));
      roll.waitFor();
      operator.edit("failed-applications: 0", "failed-applications: 1000");
    }

    Cli status = operator.roll("status");
    String resumed = operator.roll("resume").succeed();
    assertThat(status.out())
        .containsPattern("1 of the last 1 applications have failed.* application_");
    assertThat(status.exitCode()).isEqualTo(1);
    assertThat(operator.file("cluster.roll/0001-restart.html"))
        .content()
        .contains("plain word count");
    assertThat(resumed).as("each node has run a container").contains("Warnings: 0.");
    assertThat(operator.count("start nodemanager")).isEqualTo(2);
  }

  @Test
  @Order(2)
  void theOnlyResourceManagerDiesOnHadoop3AndIsPutBack() throws Exception {
    Daemon manager = sandbox.first(Role.RESOURCE_MANAGER);
    manager.set("yarn.scheduler.configuration.store.class", "nosuch");
    operator.edit(
        "\\z",
        """
        roles:
          resourcemanager:
            status: |
              log=\\$(ls -t resourcemanager-1/start-*.log | sed -n 1p)
              tail -n 200 "\\$log"
              ! grep -q SHUTDOWN_MSG "\\$log"
        """);

    Cli run = operator.roll("run");

    manager.set("yarn.scheduler.configuration.store.class", "file");
    assertThat(run.out())
        .as(run.err())
        .contains("has passed the image check", "It is back on Hadoop 2.7.3")
        .containsPattern("it has died: '.*nosuch");
    assertThat(manager.distribution()).isEqualTo(Hadoops.OLD);
    assertThat(operator.count("start resourcemanager")).isEqualTo(2);
    assertThat(operator.roll("healthy", "localhost", "--role", "resourcemanager").succeed())
        .contains("yes");
  }

  @Test
  @Order(3)
  void aNodeThatFailsContainersOnHadoop3IsPutBack() throws Exception {
    Path script = Files.writeString(operator.file("broken.sh"), "echo no such library >&2; exit 7");
    canary.set("yarn.nodemanager.admin-env", "BASH_ENV=" + script);
    operator
        .roll(
            "skip",
            sandbox.first(Role.HISTORY_SERVER).setting("mapreduce.jobhistory.webapp.address"))
        .succeed();

    Cli run = operator.roll("resume");

    assertThat(run.out())
        .as(run.err())
        .contains(
            "has failed on it: 'exitCode: 7",
            "nodemanager " + canary.setting(WEB) + " is back on Hadoop 2.7.3");
    assertThat(canary.distribution()).isEqualTo(Hadoops.OLD);
    assertThat(operator.count("stop datanode")).isEqualTo(1);
  }
}
