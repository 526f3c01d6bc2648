package dev.crossfade.it.hive;

import static dev.crossfade.it.support.SubmittedJob.options;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.engines.Sources;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Jars;
import dev.crossfade.it.support.Java;
import dev.crossfade.sandbox.Client;
import dev.crossfade.sandbox.JavaProcess;
import dev.crossfade.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Spark 2's fork of Hive in Spark's own isolated loader, with Hadoop 3 outside. */
@Tag("extended")
class HiveInSparkIT {
  private static final String CREATE = "create table t (n int) partitioned by (kind string)";

  @TempDir private Path directory;
  private Sandbox local;
  private String metastore;

  @BeforeEach
  void start() throws IOException {
    local = HiveHost.localMode(directory.resolve("local"));
    metastore = new HiveHost(local, HiveRelease.of("1.2.1"), Hadoops.OLD).startMetastore();
  }

  @AfterEach
  void stop() {
    local.close();
  }

  /** On Java 17 it can use the catalog, though it cannot run a job. */
  @Test
  void spark2NeedsThePatch() throws Exception {
    List<Path> spark = spark("2.11:2.4.8", "org.apache.hadoop");
    Client driver =
        driver(Stream.concat(spark.stream(), Java.jarsOf(Hadoops.NEW.home()).stream()).toList());
    // Its isolated loader has no parent, and so misses the JDK's modules.
    driver.addJavaOption("-Dspark.sql.hive.metastore.sharedPrefixes=java.sql,javax.sql");
    String[] program = {
      "engines.SparkTables", CREATE, "alter table t add partition (kind='odd')", "show partitions t"
    };

    JavaProcess stock = driver.run(AsOnJava8.class.getName(), program);
    assertThat(stock.exitCode()).isOne();
    assertThat(stock.output()).contains("Unrecognized Hadoop major version number: 3.3.6");
    assertThat(
            driver.addJavaOption(Hadoops.AGENT).run(AsOnJava8.class.getName(), program).succeed())
        .contains("[[kind=odd]] on 3.3.6");
  }

  /** It puts its own Hive's ShimLoader among the old classes, which must not upset the agent. */
  @Test
  void spark3ReachesAnOldMetastoreUnderTheAgent() throws Exception {
    List<Path> fork =
        Jars.of(
                "org.spark-project.hive:hive-exec:1.2.1.spark2",
                "org.spark-project.hive:hive-metastore:1.2.1.spark2")
            .without("org.pentaho", "eigenbase", "org.apache.hadoop", "org.apache.spark")
            .resolve();
    Client driver =
        driver(spark("2.12:3.3.3", "org.rocksdb"))
            .addJavaOption(Hadoops.AGENT)
            .addJavaOption("-Dspark.sql.hive.metastore.version=1.2.1")
            .addJavaOption("-Dspark.sql.hive.metastore.jars=" + Java.join(fork));
    String insert = "insert into t partition (kind='odd') values (1), (3)";

    assertThat(driver.run("engines.SparkTables", CREATE, insert, "select sum(n) from t").succeed())
        .contains("[[4]] on 3.3.2")
        .containsPattern("applied: [^;]*hive-shims")
        .doesNotContain("; failed: ");
  }

  private static List<Path> spark(String release, String excluded) {
    return Jars.of(
            "org.apache.spark:spark-hive_" + release, "org.apache.spark:spark-sql_" + release)
        .without("org.pentaho", "eigenbase", excluded)
        .resolve();
  }

  private Client driver(List<Path> spark) throws IOException {
    List<String> classPath =
        options(spark, Sources.jar("SparkTables", spark, directory), AsOnJava8.classPath());
    return local
        .client(
            new Distribution("spark", directory, classPath, Map.of("SPARK_LOCAL_IP", "127.0.0.1")))
        .addJavaOption("--add-opens=java.base/java.lang.invoke=ALL-UNNAMED")
        .addJavaOption("-Dspark.ui.enabled=false")
        .addJavaOption("-Dspark.testing.memory=500000000")
        .addJavaOption("-Dspark.hadoop.hive.metastore.uris=" + metastore)
        .addJavaOption("-Dspark.hadoop.hive.exec.scratchdir=" + directory.resolve("scratch"));
  }
}
