package dev.crossfade.it.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Jdks;
import dev.crossfade.sandbox.Daemon;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Spark on YARN while both nodes change their Hadoop, against its output on plain 2.7.3. */
@Tag("extended")
class SparkIT {
  private static final String SERVICE = "spark.shuffle.service.enabled=true";
  private static final String ON_HADOOP_3 = "spark.yarn.appMasterEnv.CROSSFADE_RUNTIME=hadoop3";

  @Nested
  class Spark3 extends Runs {
    /** The Hadoop that Spark 3.3.3 brings, which no node has. */
    private static final String OWN = "3.3.2";

    private Spark bundled;

    Spark3() {
      super("org.apache.spark:spark-yarn_2.12:3.3.3");
    }

    @BeforeAll
    void install() throws IOException {
      bundled = Spark.withItsHadoop(release, directory);
    }

    @Test
    void withItsOwnHadoopInClientMode() throws Exception {
      assertRuns(bundled.words("client"), "hadoop3", OWN);
    }

    @Test
    void withItsOwnHadoopInClusterModeAndTheShuffleService() throws Exception {
      assertServed(assertRuns(bundled.words("cluster", SERVICE), "hadoop3", OWN));
    }
  }

  @Nested
  @EnabledIfEnvironmentVariable(named = "JAVA8_HOME", matches = ".+")
  class Spark2 extends Runs {
    Spark2() {
      super("org.apache.spark:spark-yarn_2.11:2.4.8");
    }

    @Override
    protected Path javaHome() {
      return Jdks.JAVA_8;
    }
  }

  abstract static class Runs extends EngineRuns {
    final String release;
    private Spark spark;
    private List<String> expected;

    Runs(String release) {
      this.release = release;
    }

    @Override
    protected void runOnPlainHadoop2(EngineCluster plain) throws Exception {
      spark = Spark.withoutHadoop(release, directory, javaHome());
      expected = plain.run(spark.words("client")).lines();
      assertThat(expected).contains("is\t3", "so\t1");
    }

    @Override
    protected void configure() {
      Spark.installShuffleService(mixed.nodes());
    }

    @Test
    void onTheOldRuntimeInClusterModeWithTheShuffleService() throws Exception {
      assertServed(assertRuns(spark.words("cluster", SERVICE), "hadoop2", "2.7.3"));
    }

    @Test
    void onTheNewRuntimeUnderADriverOnTheOldHadoop() throws Exception {
      assertRuns(spark.words("client", ON_HADOOP_3), "hadoop3", "3.3.6");
    }

    @Test
    void onTheNewRuntimeAsAJobThatBorrowsLibraries() throws Exception {
      String client = "spark.yarn.appMasterEnv.CROSSFADE_CLIENT=hadoop2";

      Result result = assertRuns(spark.words("cluster", ON_HADOOP_3, client), "hadoop3", "3.3.6");

      assertThat(result.logs("crossfade.log")).allMatch(log -> log.contains("; offered the libr"));
      assertThat(result.logs("stdout"))
          .allMatch(classes -> classes.contains("@old-libraries/crossfade/runtime/"));
    }

    Result assertRuns(Workload words, String runtime, String version) throws Exception {
      Result result = mixed.runWhileNodesSwap(words).ranOn(runtime, version);
      assertThat(result.lines()).isEqualTo(expected);
      assertThat(result.containers()).as("a master and the first two executors").hasSize(3);
      return result;
    }

    /** Executors registered before the restarts, so each service has recovered its records. */
    void assertServed(Result result) {
      for (Daemon node : mixed.nodes()) {
        String connected = "created connection to \\S+:" + Spark.shufflePortOf(node);
        assertThat(result.logs())
            .filteredOn(Pattern.compile(connected).asPredicate())
            .as("the executor that registered there, and the one that fetched")
            .hasSize(2);
      }
    }
  }
}
