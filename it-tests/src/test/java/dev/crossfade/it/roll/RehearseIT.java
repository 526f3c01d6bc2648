package dev.crossfade.it.roll;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jdks;
import dev.crossfade.it.support.Machine;
import dev.crossfade.selector.runtime.Jdk;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code crossfade rehearse}, from the distribution. */
class RehearseIT {
  private static final String CLEAN_CLIENT =
      "\n0 of \\d{2,} calls .* and 0 of \\d{2,} writes were lost";
  private static final String ON_JAVA_8 = "--from-java-home=" + Jdks.JAVA_8;

  @TempDir Path directory;

  @Test
  void everyJobSurvivesTheUpgrade(@TempDir Path vendor) throws Exception {
    Path home = Hadoops.splitCopy(Hadoops.OLD, vendor);
    // A job that read this home's own configuration would die of it.
    Files.writeString(
        Files.createDirectory(home.resolve("conf")).resolve("core-site.xml"), "<property");
    String out =
        Cli.run("rehearse", "--from", home + "/", ON_JAVA_8, "--dir", directory.toString())
            .succeed();

    assertThat(out.replaceAll(" +", " "))
        .contains(
            "JOB CLIENT RUNTIME NODES USED RESULT",
            "upgrade of the masters 2.7.3 hadoop2 (2.7.3) nm1 2.7.3, nm2 2.7.3 ok",
            "upgrade of one worker 2.7.3 hadoop2 (2.7.3) nm1 2.7.3>3.3.6, nm2 2.7.3 ok",
            "MapReduce on mixed nodes 2.7.3 hadoop2 (2.7.3) nm1 3.3.6, nm2 2.7.3 ok",
            "MapReduce on mixed nodes 3.3.6 hadoop3 (3.3.6) nm1 3.3.6, nm2 2.7.3 ok",
            "MapReduce after the switch 2.7.3 hadoop3 (3.3.6)",
            "YARN application in the ramp 2.7.3 hadoop3 (3.3.6)",
            "Job that needs Hadoop 2, in the ramp 2.7.3 hadoop3 (3.3.6)",
            "failed as planned: java.lang.",
            "Job that needs Hadoop 2, held 2.7.3 hadoop2 (2.7.3)",
            "Made hadoop3 the default",
            "has passed the image check",
            "10 of 10 jobs")
        .containsPattern(CLEAN_CLIENT);
    assertThat(Machine.processesIn(directory)).isEmpty();
  }

  @Test
  @Tag("extended")
  @Timeout(value = 25, unit = TimeUnit.MINUTES) // Each job that hangs takes three.
  void withoutCrossfadeTheRealFailuresShow(@TempDir Path vendor) throws Exception {
    Cli run =
        Cli.run(
            "rehearse",
            "--without-crossfade",
            "--to",
            Hadoops.splitCopy(Hadoops.NEW, vendor).toString(),
            "--dir",
            directory.toString());

    assertThat(run.exitCode()).isEqualTo(1);
    assertThat(run.out())
        .contains("FAILED [1]", "TaskUmbilicalProtocol version mismatch")
        .doesNotContain("8 of 8");
  }

  @Test
  @Tag("extended")
  void aSecuredClusterGoesUp() throws Exception {
    Cli run = Cli.run("rehearse", "--secure", ON_JAVA_8, "--dir", directory.toString());

    assertThat(run.succeed()).contains("10 of 10 jobs").containsPattern(CLEAN_CLIENT);
    assertSecured();
  }

  @Test
  @Tag("extended")
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void aSecuredHaClusterGoesUpDownAndUpAgain() throws Exception {
    goUpDownAndUp(haRehearsal("--secure", ON_JAVA_8));
    assertSecured();
  }

  @Test
  @Tag("extended")
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void itAlsoDoesWithTheToolCutOffForAMinute(@TempDir Path agent) throws Exception {
    ProcessBuilder command = haRehearsal("--secure", ON_JAVA_8);
    command.environment().merge("CROSSFADE_OPTS", " " + NetworkCut.agentIn(agent), String::concat);

    assertThat(goUpDownAndUp(command).err()).contains(NetworkCut.REFUSED);
    assertSecured();
  }

  @Test
  @Tag("extended")
  @Timeout(value = 20, unit = TimeUnit.MINUTES)
  void anHaClusterWithoutKerberosGoesUpDownAndUpAgain() throws Exception {
    goUpDownAndUp(haRehearsal());
  }

  private ProcessBuilder haRehearsal(String... options) {
    ProcessBuilder command = Cli.command("rehearse", "--ha", "--downgrade", "--dir=" + directory);
    command.command().addAll(List.of(options));
    return command;
  }

  private static Cli goUpDownAndUp(ProcessBuilder rehearsal) throws Exception {
    Cli run = Cli.run(rehearsal);
    System.out.println(run.out());

    assertThat(run.succeed())
        .contains("MapReduce during the downgrade", "in /rack-2")
        .containsPattern("\n(\\d+) of \\1 jobs gave the right output")
        .containsPattern(CLEAN_CLIENT);
    return run;
  }

  /** A job passes only with its reduce's output, so the shuffle has worked too. */
  private void assertSecured() {
    String java8 = "STARTUP_MSG: +java = (1\\.)?" + Jdk.at(Jdks.JAVA_8).release();
    Map.of(
            "namenode", "nn",
            "datanode", "dn",
            "resourcemanager", "rm",
            "nodemanager", "nm",
            "historyserver", "jhs")
        .forEach(
            (role, principal) ->
                assertThat(directory.resolve(role + "-1/start-1.log"))
                    .content()
                    .contains("Login successful for user " + principal + "/localhost")
                    .containsPattern(java8));
  }

  @Tag("extended")
  @ParameterizedTest
  @CsvSource({"2.10.2, 3.4.1", "2.7.3, 3.4.1", "2.10.2, 3.3.6"})
  void otherSupportedPairsSurviveToo(String from, String to) throws Exception {
    assertThat(Cli.run("rehearse", "--from", from, "--to", to).succeed()).contains("10 of 10 jobs");
  }

  @Test
  @Tag("extended")
  void aClusterGoesUpToHadoop35DownAndUpAgain() throws Exception {
    assertThat(Cli.run("rehearse", "--to", "3.5.0", "--downgrade").succeed())
        .contains("MapReduce during the downgrade", "hadoop3 (3.5.0)")
        .containsPattern("(?s)(has passed the image check.*){3}")
        .containsPattern(CLEAN_CLIENT);
  }

  @Test
  void allListensOnLoopbackAndNothingOutlivesAKill() throws Exception {
    endBy("KILL");
  }

  @Test
  @Tag("extended")
  void nothingOutlivesAnOrderlyEnd() throws Exception {
    endBy("TERM");
  }

  private void endBy(String signal) throws Exception {
    Process rehearsal =
        Cli.command("rehearse", "--dir", directory.toString()).redirectErrorStream(true).start();
    try {
      // Tasks are detached from their NodeManager, and their ApplicationMaster has servers.
      await()
          .failFast(() -> !rehearsal.isAlive())
          .until(
              () ->
                  Machine.processesIn(directory).stream()
                      .anyMatch(
                          process ->
                              process.info().commandLine().orElse("").contains("YarnChild")));
      assertThat(Machine.listeningAddresses(Machine.processesIn(directory)))
          .hasSizeGreaterThan(15)
          .allMatch(address -> address.startsWith("0100007F:"));
    } finally {
      Machine.signal(signal, rehearsal.toHandle());
    }

    rehearsal.waitFor();
    await().until(() -> Machine.processesIn(directory).isEmpty());
  }

  @ParameterizedTest
  @CsvSource({
    "<offline>true</offline>, offline mode",
    "<mirrors><mirror><id>ours</id><mirrorOf>*</mirrorOf><url>file:///no/such</url></mirror></mirrors>,"
        + " file:///no/such"
  })
  void theUsersMavenSettingsApply(String setting, String message) throws Exception {
    Files.writeString(
        Files.createDirectory(directory.resolve(".m2")).resolve("settings.xml"),
        "<settings>" + setting + "</settings>");
    ProcessBuilder command = Cli.command("rehearse");
    command.environment().put("CROSSFADE_OPTS", "-Duser.home=" + directory);
    command.environment().remove("XDG_CACHE_HOME");

    assertThat(Cli.run(command).fail())
        .contains("Maven cannot fetch org.apache.hadoop:hadoop-common:2.7.3", message);
  }

  @Test
  void mistakesAreNamedBeforeAnythingStarts() throws Exception {
    Files.createFile(directory.resolve("precious"));

    assertThat(Cli.run("rehearse", "--from", "3.3.6").fail())
        .contains("--from: Hadoop 3.3.6 is not a release of 2.7 or 2.10");
    assertThat(Cli.run("rehearse", "--to", "latest").fail()).contains("--to: 'latest' is neither");
    assertThat(Cli.run("rehearse", "--to", directory.toString()).fail())
        .contains("is not a Hadoop home");
    assertThat(Cli.run("rehearse", "--from-java-home", directory.toString()).fail())
        .contains("--from-java-home: ", "is not a Java home");
    assertThat(Cli.run("rehearse", "--secure", "--to", "3.5.0").fail())
        .contains("Name an installation of 3.5.0 that has lib/native/libhadoop.so");
    assertThat(Cli.run("rehearse", "--dir", directory.toString()).fail()).contains("is not empty");
  }
}
