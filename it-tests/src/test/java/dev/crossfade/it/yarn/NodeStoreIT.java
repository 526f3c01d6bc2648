package dev.crossfade.it.yarn;

import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.home.Distribution;
import dev.crossfade.it.programs.ReadNodeState;
import dev.crossfade.it.programs.WriteNodeState;
import dev.crossfade.it.support.Cli;
import dev.crossfade.it.support.Hadoops;
import dev.crossfade.it.support.Java;
import dev.crossfade.it.support.NoCluster;
import dev.crossfade.sandbox.LevelDb;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every kind of container key, through the real state stores of two Hadoops. */
@NoCluster
class NodeStoreIT {
  private static final String BUSY = "container_1_0001_01_000001";

  @Nested
  class MainPair extends Stores {
    MainPair() {
      super(Hadoops.OLD, Hadoops.NEW);
    }

    @Test
    @Tag("extended")
    void aNewNodeCanGoBackToo() throws Exception {
      patched(WriteNodeState.class, "hadoop2");

      assertThat(containers(old().succeed())).hasSize(4);
    }

    @Test
    @Tag("extended")
    void whatHadoop2RemovedLeavesNothingBehind() throws Exception {
      patched(WriteNodeState.class, "hadoop2");
      old(BUSY).succeed();

      assertThat(patched(ReadNodeState.class, "hadoop2"))
          .doesNotContain(BUSY)
          .contains("key Crossfade/");
    }
  }

  @Nested
  @Tag("extended")
  class From27To35 extends Stores {
    From27To35() {
      super(Hadoops.OLD, Hadoops.release("3.5.0"));
    }
  }

  @Nested
  @Tag("extended")
  class NewestPair extends Stores {
    NewestPair() {
      super(Hadoops.release("2.10.2"), Hadoops.release("3.4.1"));
    }

    @Test
    void hadoop210KeepsAllThatItKnows() throws Exception {
      oldWithAgent();
      patched(WriteNodeState.class, "hadoop2");

      assertThat(containers(old().succeed()).get(0))
          .contains(
              "RecoveryType=RECOVER Version=1",
              "RemainingRetryAttempts=3 WorkDir=/work LogDir=/logs Devices=[0, 1]");
    }

    @Test
    void stockHadoop3MakesItKillAContainerThatWasRetried() throws Exception {
      stock(WriteNodeState.class, directory);

      // It also dies, at the next container, on credentials in Hadoop 3's format.
      Cli old = old();
      assertThat(old.out()).startsWith(BUSY).contains("RecoveryType=KILL");
      assertThat(old.err()).contains("Unknown version 1 in token storage");
    }
  }

  abstract static class Stores {
    private final Distribution older;
    private final Distribution newer;
    @TempDir Path directory;

    Stores(Distribution older, Distribution newer) {
      this.older = older;
      this.newer = newer;
    }

    @Test
    void bothHadoopsRecoverAndTheCommitGivesTheStockKeys(@TempDir Path reference) throws Exception {
      stock(WriteNodeState.class, reference);
      String expected = stock(ReadNodeState.class, reference);
      assertThat(expected)
          .contains(
              "Version=1 StartTime=1001 RemainingRetryAttempts=3 RestartTimes=[11, 12]",
              "Status=QUEUED",
              "Status=PAUSED");

      old().succeed();
      assertThat(patched(WriteNodeState.class, "hadoop2")).contains("assigned [0, 1]");

      String recovered = old().succeed();
      assertThat(containers(recovered)).hasSize(4);
      assertThat(recovered)
          .contains(
              BUSY + " Memory=2048 Secrets=1 Status=LAUNCHED",
              "Status=COMPLETED ExitCode=143 Killed=true")
          .doesNotContain("=KILL", "000005");
      assertThat(containers(patched(ReadNodeState.class, "hadoop2")))
          .isEqualTo(containers(expected));

      patched(ReadNodeState.class, "hadoop3");
      // For 2.7 the update has gone into the request.
      assertThat(stock(ReadNodeState.class, directory).replaceAll(".*/updateToken\n", ""))
          .isEqualTo(expected.replaceAll(".*/updateToken\n", ""));
    }

    @Test
    @Tag("extended")
    void whatWasStoredWithoutTheAgentIsRepaired() throws Exception {
      stock(WriteNodeState.class, directory);
      List<String> before = containers(stock(ReadNodeState.class, directory));

      assertThat(containers(patched(ReadNodeState.class, "hadoop2"))).isEqualTo(before);

      String recovered = old().succeed();
      assertThat(containers(recovered)).hasSize(4);
      assertThat(recovered)
          .contains(BUSY + " Memory=2048 Secrets=1 Status=LAUNCHED")
          .doesNotContain("=KILL");
    }

    @Test
    @Tag("extended")
    void aMisspeltFormatIsRefused() throws Exception {
      assertThat(
              run(newer, Hadoops.AGENT, ReadNodeState.class.getName(), directory, "hadoop").err())
          .contains("crossfade.formats must be hadoop2 or hadoop3, not 'hadoop'");
    }

    Cli old(String... removed) throws Exception {
      return run(older, ReadNodeState.class.getName(), directory, "", List.of(removed));
    }

    void oldWithAgent() throws Exception {
      run(older, Hadoops.AGENT, ReadNodeState.class.getName(), directory, "").succeed();
    }

    String stock(Class<?> program, Path store) throws Exception {
      return run(newer, program.getName(), store, "").succeed();
    }

    String patched(Class<?> program, String formats) throws Exception {
      // That patch would show a container that is stored as queued as one that is requested.
      String agent = Hadoops.AGENT + "=off=nm-queued";
      return run(newer, agent, program.getName(), directory, formats).succeed();
    }

    private static Cli run(Distribution hadoop, Object... words) throws Exception {
      List<Path> jars = new ArrayList<>(LevelDb.jars());
      jars.addAll(Java.jarsOf(hadoop.home()));
      return Java.run(jars, words);
    }

    static List<String> containers(String output) {
      return output.lines().filter(line -> line.startsWith("container_")).toList();
    }
  }
}
