package dev.crossfade.it.hive;

import static dev.crossfade.it.support.Hadoops.AGENT;
import static dev.crossfade.it.support.Hadoops.NEW;
import static dev.crossfade.it.support.Hadoops.OLD;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.cluster.home.MavenRepository;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Old Hive's choice of shims, and each of its calls that Hadoop 3 broke, with no cluster. */
@NoCluster
class HiveIT {
  private static final String PICK = PickShims.class.getName();
  private static final String REFUSAL = "Unrecognized Hadoop major version number: ";
  private static final String EXEC = "org.apache.hive:hive-exec:";
  private static final String SPARKS_FORK = "org.spark-project.hive:hive-exec:1.2.1.spark2";

  @TempDir private Path directory;

  @ParameterizedTest
  @ValueSource(strings = {EXEC + "1.2.1", EXEC + "2.1.1", SPARKS_FORK})
  void hivePicksItsShimsAndHadoopKeepsItsVersion(String hive) throws Exception {
    List<Path> jars = on(NEW, MavenRepository.jar(hive));

    assertThat(Java.run(jars, PICK).err()).contains(REFUSAL + NEW);
    assertThat(Java.run(jars, AGENT, PICK).succeed()).isEqualTo("Hadoop23Shims on 3.3.6\n");
  }

  @Test
  void aVendorsVersionCountsByItsMajorNumber() throws Exception {
    List<Path> jars = on(NEW, MavenRepository.jar(EXEC + "1.2.1"));
    jars.add(0, directory);
    Path info = directory.resolve("common-version-info.properties");

    for (String version : List.of("3.3.3.1.0.3", "3.1.1.3.1.4.0-315", "3.0.0-cdh6.3.2")) {
      Files.writeString(info, "version=" + version);
      assertThat(Java.run(jars, AGENT, PICK).succeed()).endsWith(" on " + version + "\n");
    }
    Files.writeString(info, "version=4.0.0");
    assertThat(Java.run(jars, AGENT, PICK).err()).contains(REFUSAL + "4.0.0");
  }

  @Test
  void anIsolatedHiveIsPatchedForTheHadoopThatItShares() throws Exception {
    Path fork = MavenRepository.jar(SPARKS_FORK);

    for (List<Path> isolated : List.of(List.of(fork), on(OLD, fork))) {
      assertThat(Java.run(on(NEW), AGENT, PICK, Java.join(isolated)).succeed())
          .isEqualTo("Hadoop23Shims on 3.3.6\n");
    }
  }

  @Test
  void hadoop2AndALaterHiveNeedNoPatch() throws Exception {
    Path[] later =
        Stream.of("common", "0.23")
            .map(part -> MavenRepository.jar("org.apache.hive.shims:hive-shims-" + part + ":2.3.9"))
            .toArray(Path[]::new);

    for (List<Path> jars : List.of(on(OLD, MavenRepository.jar(EXEC + "1.2.1")), on(NEW, later))) {
      Cli run = Java.run(jars, AGENT, PICK);
      assertThat(run.succeed()).startsWith("Hadoop23Shims");
      assertThat(run.err()).containsPattern("not needed: [^;]*hive-version");
    }
  }

  @Test
  void eachCallAnswersAsOnHadoop2() throws Exception {
    Calls calls = new Calls(HiveRelease.of("1.2.1"));

    assertThat(calls.of(calls.hive, NEW, true, AGENT)).isEqualTo(calls.onHadoop2);
  }

  @ParameterizedTest
  @Tag("extended")
  @CsvSource({
    "1.2.1, 3.3.6, inherited-mode pause-monitor queues realm role-order tez-memory",
    "2.1.1, 3.3.6, distcp inherited-mode queues realm role-order tez-memory",
    "1.2.1, 3.4.1, avro event-counter inherited-mode pause-monitor queues realm role-order"
        + " tez-memory",
    "2.1.1, 3.4.1, avro distcp event-counter inherited-mode queues realm role-order tez-memory",
    "1.2.1, 3.5.0, avro event-counter inherited-mode pause-monitor queues realm role-order"
        + " tez-memory",
    "2.1.1, 3.5.0, avro distcp event-counter inherited-mode queues realm role-order tez-memory"
  })
  void andSoByAgentOrPatchedJarsInEitherOrder(String hive, String version, String faults)
      throws Exception {
    Distribution hadoop = Hadoops.release(version);
    Calls calls = new Calls(HiveRelease.of(hive));
    HiveRelease patched = calls.hive.patchedInto(directory.resolve("all"));
    HiveRelease versionOnly =
        calls.hive.patchedInto(
            directory.resolve("one"), "--off=hive-defaults,hive-libraries,hive-queue,hive-shims");

    assertThat(calls.wrongIn(calls.of(versionOnly, hadoop, true))).isEqualTo(faults);
    assertThat(calls.of(patched, hadoop, true)).isEqualTo(calls.onHadoop2);
    assertThat(calls.of(patched, OLD, true)).isEqualTo(calls.onHadoop2);
    assertThat(calls.wrongIn(calls.of(patched, hadoop, false)))
        .as("the calls that lie in Hadoop's jars")
        .isEqualTo(
            ((hive.equals("2.1.1") ? "json" : "")
                    + (version.equals("3.3.6") ? "" : " tool-options"))
                .strip());
    for (boolean hadoopFirst : List.of(true, false)) {
      assertThat(calls.of(calls.hive, hadoop, hadoopFirst, AGENT)).isEqualTo(calls.onHadoop2);
    }
  }

  private static List<Path> on(Distribution hadoop, Path... hive) {
    List<Path> jars = new ArrayList<>(Jars.withTools(hadoop));
    jars.addAll(List.of(hive));
    return jars;
  }

  /** Runs of the program HiveCalls, which prints {@code name: answer} for each call. */
  private final class Calls {
    private final HiveRelease hive;
    private final Path program;
    private final List<String> onHadoop2;

    Calls(HiveRelease hive) throws Exception {
      this.hive = hive;
      this.program = Sources.jar("HiveCalls", on(OLD, hive.jars().toArray(Path[]::new)), directory);
      this.onHadoop2 = of(hive, OLD, true);
      // Hive 1.2.1 cannot start the DistCp of any Hadoop here.
      assertThat(onHadoop2)
          .hasSize(11)
          .filteredOn(line -> line.contains("fails"))
          .allMatch(line -> line.contains("Cannot get DistCp constructor"));
    }

    List<String> of(HiveRelease lib, Distribution hadoop, boolean hadoopFirst, String... options)
        throws Exception {
      List<Path> jars = on(hadoop, program);
      jars.addAll(hadoopFirst ? jars.size() : 0, lib.jars());
      jars.addAll(Tez.JARS);
      return Java.run(
              jars,
              List.of(options),
              "--add-opens=java.security.jgss/sun.security.krb5=ALL-UNNAMED",
              "-Djava.security.krb5.realm=EXAMPLE.TEST",
              "-Djava.security.krb5.kdc=localhost",
              "engines.HiveCalls",
              Files.createTempDirectory(directory, "calls-"))
          .succeed()
          .lines()
          .filter(line -> line.matches("[a-z-]+: .*"))
          .toList();
    }

    String wrongIn(List<String> answers) {
      assertThat(answers).hasSameSizeAs(onHadoop2);
      return answers.stream()
          .filter(answer -> !onHadoop2.contains(answer))
          .map(answer -> answer.split(":")[0])
          .collect(joining(" "));
    }
  }
}
