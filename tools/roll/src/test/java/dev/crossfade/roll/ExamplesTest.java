package dev.crossfade.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.Commands;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Runs the example files' commands. A stand-in for ssh hands its words to a new shell, as ssh does,
 * and those for the hosts' programs record their arguments.
 */
class ExamplesTest {
  private static final Path EXAMPLES = Path.of("../../examples/roll");
  private static final String RECORD = "(IFS='|'; echo \"${0##*/}|$*\") >> \"$HOME/calls\"";
  private static final String ARGUMENTS = "-rollingUpgrade started";

  @TempDir Path directory;

  @BeforeEach
  void installStandIns() throws IOException {
    program("bin/ssh", "while [ \"$1\" != -- ]; do shift; done; shift 2; exec bash -c \"$*\"");
    program("bin/sudo", RECORD + "; [ \"$1\" != tee ] || cat >> \"$HOME/calls\"");
    Files.copy(EXAMPLES.resolve("daemon.sh"), directory.resolve("daemon.sh"));
  }

  @Test
  void systemd() throws IOException {
    restart("systemd.yaml", Role.NAME_NODE, "/opt/hadoop 3");

    assertThat(Files.readAllLines(directory.resolve("calls")))
        .containsExactly(
            "sudo|systemctl|stop|hadoop@namenode",
            "sudo|ln|-sfn|/opt/hadoop 3|/opt/hadoop/namenode",
            "sudo|tee|/run/hadoop-namenode.args",
            "ARGS=" + ARGUMENTS,
            "sudo|systemctl|start|hadoop@namenode");
  }

  @Test
  void eachHadoopIsStoppedAndStartedByItsOwnScripts() throws IOException {
    for (String script :
        List.of(
            "old/sbin/hadoop-daemon.sh",
            "old/sbin/yarn-daemon.sh",
            "new home/bin/hdfs",
            "new home/bin/yarn",
            "new home/libexec/hadoop-functions.sh")) {
      program(script, RECORD);
    }

    for (Role role : List.of(Role.NAME_NODE, Role.NODE_MANAGER)) {
      Files.createSymbolicLink(directory.resolve("hadoop-" + role), directory.resolve("old"));
      restart("scripts.yaml", role, directory.resolve("new home").toString());
    }

    assertThat(Files.readAllLines(directory.resolve("calls")))
        .containsExactly(
            "hadoop-daemon.sh|stop|namenode",
            "hdfs|--daemon|start|namenode|-rollingUpgrade|started",
            "yarn-daemon.sh|stop|nodemanager",
            "yarn|--daemon|start|nodemanager");
  }

  @Test
  void theStatusOfADaemonThatHasDiedQuotesItsLog() throws Exception {
    // No other process on this machine has such a role.
    String role = "role" + ProcessHandle.current().pid();
    program("conf/hadoop-env.sh", "export HADOOP_LOG_DIR=$HOME/logs");
    program("logs/hadoop-hdfs-" + role + "-host.log", "FATAL no disk");
    ProcessBuilder status = new ProcessBuilder("bash", "daemon.sh", "status", role);
    status.directory(directory.toFile()).environment().put("HOME", directory.toString());
    status.environment().put("HADOOP_CONF_DIR", directory + "/conf");

    Process daemon = new ProcessBuilder("bash", "-c", "read", "-Dproc_" + role, "Main").start();
    try {
      assertThat(status.start().waitFor()).isZero();
    } finally {
      daemon.destroy();
    }
    daemon.waitFor();

    Process afterwards = status.start();
    assertThat(afterwards.inputReader().lines()).contains("FATAL no disk");
    assertThat(afterwards.waitFor()).isEqualTo(3);
  }

  private void restart(String example, Role role, String home) throws IOException {
    String text =
        Files.readString(EXAMPLES.resolve(example))
            .replaceAll("(?m)^(conf|(old|new)-home):.*", "$1: .");
    Map<String, String> variables =
        Map.of(
            "home",
            home,
            "HOME",
            directory.toString(),
            "PATH",
            directory.resolve("bin") + ":" + System.getenv("PATH"));
    Commands commands =
        new ShellCommands(
            ClusterFile.read(Files.writeString(directory.resolve(example), text)),
            Goal.UPGRADE,
            version -> variables,
            directory.resolve("logs"));
    for (String verb : List.of(Commands.STOP, Commands.SWITCH, Commands.START)) {
      Commands.Running command =
          commands.begin(
              verb,
              RollMember.at(role, "", "localhost:1"),
              new Target("3.3.6", ARGUMENTS, false, false));
      await().pollInterval(Duration.ofMillis(10)).until(command::isOver);
      assertThat(command.failure()).isEmpty();
    }
  }

  private void program(String name, String script) throws IOException {
    Path file = directory.resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, "#!/bin/bash\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }
}
