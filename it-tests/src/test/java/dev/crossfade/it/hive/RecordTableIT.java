package dev.crossfade.it.hive;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.sandbox.Sandbox;
import dev.crossfade.selector.journal.JournalWriter;
import dev.crossfade.selector.record.ApplicationRecord;
import dev.crossfade.selector.record.RecordColumn;
import dev.crossfade.selector.state.RecordStore;
import dev.crossfade.selector.state.StateDirectory;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Hive and Spark read the job records with the manual's statements. */
@Tag("extended")
@NoCluster
class RecordTableIT {
  private static final long NOW = System.currentTimeMillis();
  private static final String QUERY =
      "SELECT CAST(day AS STRING), name, runtime, duration_ms + 1, parent IS NULL FROM job_records";

  @TempDir private Path directory;
  private List<String> statements;

  @BeforeEach
  void record() throws IOException {
    Configuration conf = new Configuration();
    conf.set("crossfade.state-dir", Files.createDirectory(directory.resolve("state")).toUri() + "");
    StateDirectory state = new StateDirectory(conf);
    JournalWriter writer = new JournalWriter(state, Duration.ofDays(9));
    writer.catchUp();
    writer.append(List.of(run(1, "\"odd\tname,\n")));
    writer.append(List.of(run(2, "plain")));
    writer.sealAfter(Duration.ZERO);
    writer.append(List.of(run(3, "still in the journal")));
    statements =
        Pattern.compile("(?s)```sql\n(.*?);\n```")
            .matcher(Files.readString(Path.of("../docs/records.md")))
            .results()
            .map(sql -> sql.group(1).replace("/crossfade", state.root().toString()))
            .toList();
  }

  private static ApplicationRecord run(int id, String name) {
    return ApplicationRecord.builder()
        .set(RecordColumn.APPLICATION, "application_1_" + id)
        .set(RecordColumn.NAME, name)
        .set(RecordColumn.RUNTIME, "hadoop3")
        .set(RecordColumn.FINISHED_MS, NOW)
        .set(RecordColumn.DURATION_MS, id)
        .build();
  }

  @Test
  void hive() throws Exception {
    try (Sandbox local = HiveHost.localMode(directory.resolve("local"))) {
      HiveHost hive = new HiveHost(local, HiveRelease.of("1.2.1"), Hadoops.OLD);

      assertThat(hive.cli(statements.get(0) + ";", QUERY + ";"))
          .filteredOn(row -> row.startsWith(RecordStore.dayOf(NOW) + "\t"))
          .containsExactly(
              RecordStore.dayOf(NOW) + "\t\"odd\\u0009name,\\n\thadoop3\t2\ttrue",
              RecordStore.dayOf(NOW) + "\tplain\thadoop3\t3\ttrue");
    }
  }

  @Test
  void spark() throws Exception {
    List<Path> spark =
        Jars.of("org.apache.spark:spark-hive_2.12:3.3.3", "org.apache.spark:spark-sql_2.12:3.3.3")
            .without("org.pentaho", "eigenbase", "org.rocksdb")
            .resolve();
    List<String> classPath =
        Stream.concat(spark.stream(), Stream.of(Sources.jar("SparkTables", spark, directory)))
            .map(Path::toString)
            .toList();
    try (Sandbox local = HiveHost.localMode(directory.resolve("local"))) {
      String output =
          local
              .client(
                  new Distribution(
                      "spark", directory, classPath, Map.of("SPARK_LOCAL_IP", "127.0.0.1")))
              .addJavaOption("--add-opens=java.base/java.lang.invoke=ALL-UNNAMED")
              .addJavaOption("-Dspark.ui.enabled=false")
              .addJavaOption("-Dspark.testing.memory=500000000")
              .run("engines.SparkTables", statements.get(1), QUERY)
              .succeed();

      assertThat(output)
          .contains(
              "[[%1$s,\"odd\\u0009name,\\n,hadoop3,2,true], [%1$s,plain,hadoop3,3,true]]"
                  .formatted(RecordStore.dayOf(NOW)));
    }
  }
}
