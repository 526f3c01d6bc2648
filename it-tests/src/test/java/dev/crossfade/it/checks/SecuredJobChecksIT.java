package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.checks.job.Shout;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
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
 * The checks that run jobs, as an ordinary user of a cluster with Kerberos, block tokens and SASL.
 * There the shuffle needs libhadoop, which is in no Maven artifact.
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class SecuredJobChecksIT {
  private static final String STAGING = "/tmp/hadoop-yarn/staging";

  private Sandbox sandbox;
  private Kerberos kerberos;
  private Daemon node;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandbox.in(directory);
    kerberos = new Kerberos(sandbox);
    sandbox.set("yarn.nodemanager.resource.memory-mb", "3072");
    sandbox.addMasters(Hadoops.OLD);
    sandbox.start();
    hdfs("-mkdir", "-p", "/crossfade", "/user/alice", STAGING + "/history/done_intermediate");
    Path lines = Files.writeString(directory.resolve("lines"), "one\ntwo\n");
    List<JavaProcess> preparations =
        List.of(
            shell("-chmod", "-R", "1777", "/tmp"),
            shell("-chown", "yarn", "/crossfade"),
            shell("-chown", "alice", "/user/alice"),
            shell("-put", lines.toString(), "/in"));
    for (JavaProcess preparation : preparations) {
      preparation.succeed();
    }
    sandbox.add(Role.HISTORY_SERVER, Hadoops.OLD);
    node =
        Hadoops.PLUGIN
            .installOn(sandbox.add(Role.NODE_MANAGER, Hadoops.OLD))
            .javaOptions(Hadoops.AGENT);
    sandbox.start();
  }

  private JavaProcess shell(String... arguments) throws IOException {
    return sandbox.client(Hadoops.OLD).run("org.apache.hadoop.fs.FsShell", arguments);
  }

  private String hdfs(String... arguments) throws IOException {
    return shell(arguments).succeed();
  }

  @AfterAll
  void stop() throws Exception {
    sandbox.close();
    kerberos.close();
  }

  @Test
  @Order(1)
  void aJobIsComparedWithTheUsersTicket() throws Exception {
    String command =
        JobCommand.of(Shout.class, Hadoops.OLD, sandbox) + " report /in /user/alice/out";
    String[] compare =
        SubmittedJob.options(
                "compare",
                "--conf",
                node.confDirectory(),
                "--shadow-timeout=60",
                "--output=out",
                "--",
                List.of(command.split(" ")))
            .toArray(String[]::new);

    assertThat(kerberos.crossfadeWithoutTicket(compare).fail()).contains("kinit");
    assertThat(kerberos.crossfade("alice", compare).succeed())
        .contains(
            "job: MATCHED",
            "Shadow: hadoop3",
            "2 records, and 2 in the shadow's",
            "Counters: 3 compared",
            "use hadoop3 when user=alice name=report");
  }

  @Test
  @Order(2)
  void theProbeRunsItsMapsAndFailsAShuffleThatHasNoNativeLibrary() throws Exception {
    Cli run =
        kerberos.crossfade(
            "alice", "doctor", "--conf=" + node.confDirectory(), "--probe", "--probe-timeout=45");
    System.out.println(run.out() + run.err());

    assertThat(run.exitCode()).isOne();
    assertThat(run.out())
        .contains("asks for hadoop2 (Hadoop 2.7.3) fails", "asks for hadoop3 (Hadoop 3.3.6) fails")
        .doesNotContain("unreachable", "state-folder");
    assertThat(node.log()).contains("Secure IO is not possible without native code");
    assertThat(
            Pattern.compile("application_\\d+_\\d+")
                .matcher(run.out())
                .results()
                .map(MatchResult::group)
                .distinct())
        .hasSize(2)
        .allSatisfy(
            application ->
                assertThat(node.containerLogs(application).get(0).resolve("syslog"))
                    .content()
                    .containsPattern("Task succeeded with attempt attempt_\\w+_m_"));
    assertThat(hdfs("-ls", "/user/alice")).doesNotContain("crossfade-probe");
  }
}
