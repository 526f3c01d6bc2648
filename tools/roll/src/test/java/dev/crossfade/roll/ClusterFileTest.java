package dev.crossfade.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.Planner;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.RollPlan;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.Commands;
import dev.crossfade.selector.CrossfadeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The cluster file, and what becomes of its text and of hosts' names. */
class ClusterFileTest {
  private static final String ODD_HOST = "$(touch hit);'\"<script>`touch hit`";

  @TempDir Path directory;

  private ClusterFile read(String text) throws IOException {
    return ClusterFile.read(Files.writeString(directory.resolve("cluster.yaml"), text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "limits:~  bacth: 3 | line 3: 'bacth' is not one of the fields",
        "limits:~  batch: 0 | line 3: expected a whole number from 1",
        "limits:~  health: 30 | line 3: expected a time such as",
        "roles:~  datanodes: {} | line 3: 'datanodes' is not one of",
        "conf: . | line 2: conf appears twice",
        "keytab: roll.keytab | line 1: give both keytab and principal",
        "new-conf: nowhere | line 2: ",
        "commands:~\tstop: x | line 3: ",
        "commands:~  stop: ssh \u201c$host\u201d | line 3: the command has a curly quote",
        "ignore: [agnet] | line 2: 'agnet' is not a finding",
        "clients:~  refresh: x~  hosts: a, b | line 4: 'a, b' is not one host",
        "nameservices: a, b | line 2: 'a, b' is not one nameservice",
        "roles:~  dfsrouter: {web: r1} | line 3: 'r1' is not one HOST:PORT",
        "services:~  - {name: hive, hosts: a} | line 3: a service needs",
      })
  void aMistakeNamesItsLine(String text, String message) {
    assertThatThrownBy(() -> read("conf: .\n" + text.replace('~', '\n')))
        .isInstanceOf(CrossfadeException.class)
        .hasMessageContaining("cluster.yaml: " + message);
  }

  @Test
  void aFileFromWindowsGivesTheSameCommands() throws IOException {
    ClusterFile file =
        read(
            "\ufeffconf: .\r\n"
                + "commands:\r\n"
                + "  stop: |\r\n"
                + "    one\r\n"
                + "    two\r\n"
                + "limits: {health: 2 H}\r\n");

    assertThat(file.commandOf(worker("w"), Commands.STOP)).contains("one\ntwo");
    assertThat(file.limits.health).hasHours(2);
  }

  @Test
  void aStartThatDropsItsArgumentsIsRefused() throws IOException {
    ClusterFile file = read("conf: .\ncommands:\n  stop: a\n  switch: b\n  start: c\n");

    assertThatThrownBy(() -> file.requireCommandsFor(planOf(worker("w"))))
        .hasMessageEndingWith("line 5: the start of a datanode must pass $args on to the daemon");
  }

  @ParameterizedTest
  @ValueSource(strings = {"systemd.yaml", "scripts.yaml"})
  void theExamplesHaveEveryCommand(String name) throws IOException {
    String example = Files.readString(Path.of("../../examples/roll", name));
    ClusterFile file = read(example.replaceAll("(?m)^((new-)?conf|(old|new)-home):.*", "$1: ."));

    for (Role role : EnumSet.complementOf(EnumSet.of(Role.SERVICE, Role.ZOOKEEPER))) {
      assertThatCode(() -> file.requireCommandsFor(planOf(RollMember.at(role, "", "h:1"))))
          .doesNotThrowAnyException();
    }
  }

  @Test
  void aHostsNameStaysTextInACommand() throws IOException {
    Commands.Running command =
        begin("printf %s \"$host\" > seen; echo $host; echo no such unit; exit 3");

    await().until(command::isOver);

    assertThat(command.failure()).contains("exited with 3: 'no such unit'");
    assertThat(directory.resolve("seen")).hasContent(ODD_HOST);
    assertThat(directory.resolve("hit")).doesNotExist();
  }

  @Test
  void ofADaemonsLogTheLineWithTheCauseIsQuoted() throws IOException {
    Files.writeString(
        directory.resolve("daemon.log"),
        """
        12:00:00 INFO ResourceManager: STARTUP_MSG
        12:00:01 FATAL ResourceManager: Error starting ResourceManager
        org.apache.hadoop.service.ServiceStateException: no codec
        \tat org.apache.hadoop.service.ServiceStateException.convert(ServiceStateException.java:105)
        Caused by: java.lang.ClassNotFoundException: LzoCodec
        \t... 8 more
        12:00:01 INFO ResourceManager: SHUTDOWN_MSG
        """);
    Commands.Running command = begin("cat daemon.log; exit 3");

    await().until(command::isOver);

    assertThat(command.lastError())
        .contains("'Caused by: java.lang.ClassNotFoundException: LzoCodec'");
  }

  @Test
  void anAbortEndsACommandsChildrenAndItsSuccessDoesNot() throws IOException {
    Commands.Running hanging = begin("sleep 600 & echo $! > child; wait");
    ProcessHandle child = processIn("child");
    hanging.abort();
    await().until(() -> hanging.isOver() && !child.isAlive());

    Commands.Running starting = begin("sleep 600 & echo $! > daemon");
    await().until(starting::isOver);
    ProcessHandle daemon = processIn("daemon");
    assertThat(starting.failure()).isEmpty();
    assertThat(daemon.info().command()).isPresent();
    daemon.destroy();
  }

  private ProcessHandle processIn(String file) {
    return await()
        .ignoreExceptions()
        .until(
            () ->
                ProcessHandle.of(Long.parseLong(Files.readString(directory.resolve(file)).trim())),
            Optional::isPresent)
        .orElseThrow();
  }

  private Commands.Running begin(String command) throws IOException {
    ClusterFile file = read("conf: .\ncommands:\n  stop: |\n    " + command);
    return new ShellCommands(file, Goal.UPGRADE, version -> Map.of(), directory.resolve("logs"))
        .begin(Commands.STOP, worker(ODD_HOST), new Target("", "", false, false));
  }

  private static RollMember worker(String host) {
    return RollMember.at(Role.DATA_NODE, "", host + ":50010").running("2.7.3");
  }

  private static RollPlan planOf(RollMember member) {
    Inventory cluster = new Inventory();
    cluster.members.add(member);
    return new Planner(Goal.UPGRADE, "3.3.6", cluster, RollMember.ROLES).plan(1, List.of());
  }
}
