package dev.crossfade.it.checks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.checks.job.Shout;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Kerberos;
import dev.crossfade.it.support.SubmittedJob;
import dev.crossfade.roll.rehearsal.PluginInstaller;
import dev.crossfade.sandbox.Daemon;
import dev.crossfade.sandbox.LibHadoop;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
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
 */
@Tag("extended")
@TestInstance(Lifecycle.PER_CLASS)
@TestMethodOrder(OrderAnnotation.class)
class SecuredJobChecksIT {
  private static final String IN = "/user/in";

  private Sandbox sandbox;
  private Kerberos kerberos;
  private Daemon node;

  @BeforeAll
  void start(@TempDir Path directory) throws Exception {
    sandbox = Sandbox.in(directory);
    kerberos = new Kerberos(sandbox);
    kerberos.separateRoles();
    Distribution older = LibHadoop.addTo(Hadoops.OLD);
    sandbox.set("yarn.nodemanager.resource.memory-mb", "3072");
    sandbox.addMasters(older);
    sandbox.start();
    kerberos.prepareForJobs(older, "/user");
    hdfs("-put", Files.writeString(directory.resolve("lines"), "one\ntwo\n").toString(), IN);
    sandbox.add(Role.HISTORY_SERVER, older);
    node =
        new PluginInstaller(Hadoops.PLUGIN_JAR, older, LibHadoop.addTo(Hadoops.NEW))
            .installOn(sandbox.add(Role.NODE_MANAGER, older))
            .javaOptions(Hadoops.AGENT);
    sandbox.start();
  }

  private String hdfs(String... arguments) throws IOException {
    return sandbox.client(Hadoops.OLD).run("org.apache.hadoop.fs.FsShell", arguments).succeed();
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
        JobCommand.of(Shout.class, Hadoops.OLD, sandbox) + " report " + IN + " /user/alice/out";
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
  void theProbePassesOnBothRuntimes() throws Exception {
    Cli run =
        kerberos.crossfade(
            Kerberos.LOCAL_USER,
            "doctor",
            "--conf=" + node.confDirectory(),
            "--probe",
            "--ignore=daemon-start");

    assertThat(run.out()).doesNotContain(") fails", "unreachable", "state-folder");
    assertThat(containerLogsWith("Task succeeded with attempt attempt_\\w+_r_"))
        .map(master -> Files.readString(master.resolve("crossfade.log")))
        .anyMatch(log -> log.contains("runtime hadoop2"))
        .anyMatch(log -> log.contains("runtime hadoop3"));
    assertThat(hdfs("-ls", "-R", "/user")).doesNotContain("crossfade-probe");
  }

  private List<Path> containerLogsWith(String regex) throws IOException {
    Pattern line = Pattern.compile(regex);
    List<Path> found = new ArrayList<>();
    try (Stream<Path> files = Files.walk(Path.of(node.setting("yarn.nodemanager.log-dirs")))) {
      for (Path log : files.filter(file -> file.endsWith("syslog")).toList()) {
        if (line.matcher(Files.readString(log)).find()) {
          found.add(log.getParent());
        }
      }
    }
    return found;
  }
}
