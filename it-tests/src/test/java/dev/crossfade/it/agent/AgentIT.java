package dev.crossfade.it.agent;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.agent.PatchedClasses;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.programs.LoadClasses;
import dev.crossfade.it.programs.ReadSettings;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The shaded agent in JVMs of its own, on each Hadoop. */
@NoCluster
class AgentIT {
  private static final String LOAD = LoadClasses.class.getName();
  private static final String READ = ReadSettings.class.getName();
  private static final String CONFIGURATION = "org.apache.hadoop.conf.Configuration";
  private static final String TIMEOUT = "dfs.client.datanode-restart.timeout=";
  private static final String COMMITTER = "mapreduce.fileoutputcommitter.algorithm.version";
  private static final List<Path> OLD = Java.jarsOf(Hadoops.OLD.home());
  private static final List<Path> NEW = Java.jarsOf(Hadoops.NEW.home());

  @ParameterizedTest
  @ValueSource(strings = {"2.7.3", "3.3.6"})
  void eachPatchAppliesWhereItIsDeclaredTo(String version) throws Exception {
    Path home = Hadoops.release(version).home();

    String table = Cli.run("patches", "--home", home.toString()).succeed();

    Map<String, String> outcomes = new TreeMap<>();
    table
        .lines()
        .skip(2)
        .map(row -> row.split(" {2,}"))
        .forEach(row -> outcomes.put(row[0], row[1]));
    assertThat(outcomes).isEqualTo(PatchedClasses.declaredOutcomes(version));
    assertAllLink(Java.jarsOf(home));
  }

  @ParameterizedTest
  @Tag("extended")
  @ValueSource(strings = {"2.10.2", "3.4.1", "3.5.0"})
  void andSoOnTheOtherLines(String version) throws Exception {
    eachPatchAppliesWhereItIsDeclaredTo(version);
  }

  @Test
  void itPatchesTheShadedClient() throws Exception {
    List<Path> jars = new ArrayList<>(matching(NEW, "slf4j-api|commons-logging"));
    for (String part : List.of("api", "runtime")) {
      jars.add(MavenRepository.jar("org.apache.hadoop:hadoop-client-" + part + ":" + Hadoops.NEW));
    }

    assertAllLink(jars);
    assertThat(Java.run(jars, AGENT, READ, COMMITTER).succeed()).isEqualTo("1\n");
  }

  private static void assertAllLink(List<Path> jars) throws Exception {
    List<String> classes = PatchedClasses.in(jars);
    Cli run = Java.run(jars, AGENT, LOAD, classes);

    assertThat(run.succeed().lines()).isNotEmpty().containsExactlyElementsOf(classes);
    assertThat(run.err()).doesNotContain("failed:");
  }

  private static List<Path> matching(List<Path> jars, String names) {
    return jars.stream()
        .filter(jar -> jar.getFileName().toString().matches("(" + names + ")-[\\d.]+jar"))
        .toList();
  }

  @Test
  void anIsolatedLoaderGetsThePatchesOfItsOwnHadoop() throws Exception {
    List<String> classes = PatchedClasses.in(OLD);

    Cli run = Java.run(NEW, AGENT, "-Disolated=" + Java.join(OLD), LOAD, classes);

    assertThat(run.succeed().lines()).containsExactlyElementsOf(classes);
    assertThat(run.err()).containsPattern("applied: [^;]*time-units");
  }

  @Test
  void loadedTwiceItReportsOnceAndShowsOverJmx() throws Exception {
    Cli run = Java.run(OLD, AGENT, AGENT + "=off=libjars, distcp", "-Djmx", LOAD, CONFIGURATION);

    assertThat(run.succeed())
        .matches(CONFIGURATION + "\nApplied\\[.*time-units]\nOff\\[distcp, libjars]\nFailed\\[]\n");
    assertThat(run.err()).matches("Crossfade: patches applied: .*; off: distcp, libjars\n");
  }

  @Test
  void withNoHadoopItSaysNothingAndStartsNoByteBuddy() throws Exception {
    assertThat(Java.run(List.of(), AGENT, LOAD)).isEqualTo(new Cli(0, "", ""));
    assertThat(Java.run(List.of(), AGENT, "-verbose:class", LOAD).succeed())
        .contains("dev.crossfade.agent.Transformer")
        .doesNotContain("bytebuddy");
  }

  @ParameterizedTest
  @CsvSource({"=off=acls, is not a patch. The patches are acl", "=acl, takes off=ID"})
  void aWrongArgumentStopsTheJvm(String argument, String message) throws Exception {
    Cli run = Java.run(List.of(), AGENT + argument, LOAD);

    assertThat(run.exitCode()).isOne();
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  @Test
  void hadoop2ReadsEachKeyInItsOwnUnit() throws Exception {
    List<String> settings =
        List.of(
            TIMEOUT + "30s",
            TIMEOUT + " 2M\n",
            TIMEOUT + "1ms",
            TIMEOUT + "45",
            "dfs.namenode.safemode.extension=30s",
            "fs.s3a.block.size=32M",
            "fs.s3a.block.size=32g",
            TIMEOUT + "30 weeks",
            "unit.unknown=30s");

    assertThat(Java.run(OLD, READ, settings).succeed()).startsWith("For input string: \"30s\"");
    assertThat(Java.run(OLD, AGENT, READ, settings).succeed().lines())
        .containsExactly(
            "30",
            "120",
            "1",
            "45",
            "30000",
            "33554432",
            "fs.s3a.block.size: '32g' is too large for Hadoop 2",
            "dfs.client.datanode-restart.timeout: '30 weeks' is not a number with a known unit",
            "For input string: \"30s\"");
  }

  @Test
  void hadoop3KeepsTheOldDefaultsUnlessAJobChooses() throws Exception {
    List<String> settings =
        List.of(
            "mapreduce.map.memory.mb", COMMITTER, "mapreduce.map.memory.mb=64", COMMITTER + "=2");

    assertThat(Java.run(NEW, READ, settings).succeed()).isEqualTo("-1\n2\n64\n2\n");
    assertThat(Java.run(NEW, AGENT, READ, settings).succeed())
        .isEqualTo(ReadSettings.FALLBACK + "\n1\n64\n2\n");
  }
}
