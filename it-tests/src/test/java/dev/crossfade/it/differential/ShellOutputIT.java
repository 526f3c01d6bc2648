package dev.crossfade.it.differential;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.SoftAssertions.assertSoftly;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each release's shell runs the same commands against one NameNode. In a job of a Hadoop 2 client,
 * Hadoop 3's must give the exit code, the output and the errors of that client's. Help is left out,
 * as it describes the options that are really there, and so is the log.
 */
@Tag("extended")
class ShellOutputIT {
  private static final String USAGE = "hadoop fs -usage";
  private static final List<String> OF_2_7 = List.of("shell.txt");
  private static final List<String> OF_2_10 = List.of("shell.txt", "shell-2.10.txt");

  @TempDir private static Path directory;
  private static Sandbox sandbox;
  private static int runs = 10;
  private static final Map<String, Map<String, Outcome>> OLD = new HashMap<>();

  @BeforeAll
  static void runOnHadoop2() throws Exception {
    sandbox = Sandbox.in(directory.resolve("sandbox")).set("fs.trash.interval", "60");
    sandbox.add(Role.NAME_NODE, Hadoops.NEW).javaOptions(Hadoops.AGENT);
    sandbox.start();
    Files.writeString(directory.resolve("silent.properties"), "log4j.rootLogger=OFF\n");
    OLD.put("hadoop2", run(jarsOf("2.7.3"), "", OF_2_7));
    OLD.put("hadoop2.10", run(jarsOf("2.10.2"), "", OF_2_10));
  }

  @AfterAll
  static void stop() {
    sandbox.close();
  }

  @Test
  void theScriptsUseEachCommandAndOptionOfHadoop2AndEndAsMeant() {
    assertSoftly(
        softly ->
            OLD.forEach(
                (client, outcomes) -> {
                  outcomes.forEach(
                      (name, outcome) ->
                          softly
                              .assertThat(outcome.succeeded())
                              .as("%s on %s: %s", name, client, outcome.text())
                              .isEqualTo(outcome.meantToSucceed()));
                  List<String> usages =
                      outcomes
                          .get(USAGE)
                          .text()
                          .lines()
                          .filter(line -> line.startsWith("\t[-"))
                          .toList();
                  softly.assertThat(usages).hasSizeGreaterThan(30);
                  for (String usage : usages) {
                    List<String> options = optionsIn(usage);
                    String uses =
                        outcomes.keySet().stream()
                            .filter(name -> (name + " ").contains("fs " + options.get(0) + " "))
                            .collect(joining(" "));
                    softly.assertThat(uses.split(" ")).as(client).containsAll(options);
                  }
                }));
  }

  private static List<String> optionsIn(String usage) {
    return Pattern.compile("(?<![\\w<-])--?\\w[\\w-]*")
        .matcher(usage)
        .results()
        .map(MatchResult::group)
        .toList();
  }

  @ParameterizedTest
  @ValueSource(strings = {"3.3.6", "3.4.1", "3.5.0"})
  void aJobOfAnOldClientSeesThatClientsOutputAndNoOtherSeesAChange(String version)
      throws Exception {
    List<Path> woven = Java.woven(jarsOf(version), "", directory.resolve(version + ".jar"));
    Map<String, Outcome> stock = run(jarsOf(version), "hadoop2", OF_2_10);

    assertThat(stock.get("hadoop fs -du -s ${here}/tree").text())
        .matches("exit 0\n\\d+  \\d+  \\S+");
    assertSameOutput(stock, run(woven, "", OF_2_10));
    assertSameOutput(OLD.get("hadoop2"), run(woven, "hadoop2", OF_2_7));
    assertSameOutput(OLD.get("hadoop2.10"), run(woven, "hadoop2.10", OF_2_10));
  }

  private static void assertSameOutput(Map<String, Outcome> expected, Map<String, Outcome> found) {
    assertThat(found.keySet()).containsExactlyElementsOf(expected.keySet());
    assertSoftly(
        softly ->
            expected.keySet().stream()
                .filter(name -> !name.equals(USAGE))
                .forEach(
                    name ->
                        softly
                            .assertThat(found.get(name).text())
                            .as(name)
                            .isEqualTo(expected.get(name).text())));
  }

  private static List<Path> jarsOf(String version) {
    return Java.jarsOf(Hadoops.release(version).home());
  }

  private static Map<String, Outcome> run(List<Path> jars, String client, List<String> scripts)
      throws Exception {
    String name = "run" + ++runs;
    Path transcript = directory.resolve(name + ".transcript");
    ProcessBuilder command =
        Java.command(
            jars,
            "-Duser.timezone=Asia/Tokyo",
            "-Dlog4j.configuration=" + directory.resolve("silent.properties").toUri(),
            ShellProbes.class.getName(),
            transcript,
            sandbox.settings().get("fs.defaultFS"),
            directory.resolve(name),
            scripts);
    command.environment().put("CROSSFADE_CLIENT", client);
    Cli.run(command).succeed();
    Map<String, Outcome> outcomes = new LinkedHashMap<>(Transcript.read(transcript));
    outcomes.replaceAll(
        (probe, outcome) ->
            new Outcome(
                outcome.meantToSucceed(), outcome.succeeded(), masked(outcome.text(), name)));
    return outcomes;
  }

  /** The local files' times are in 2001, and stay. */
  private static String masked(String text, String run) {
    return text.replace(run, "RUN")
        .replaceAll("20[2-9]\\d-\\d\\d-\\d\\d \\d\\d:\\d\\d(:\\d\\d)?|\\b\\d{13}\\b", "NOW")
        .replaceFirst("(?s)\nstderr: Usage: .*", "");
  }
}
