package dev.crossfade.it.hdfs.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.it.hdfs.Hdfs;
import dev.crossfade.it.hdfs.history.Downgrade.Failure;
import dev.crossfade.it.support.NoCluster;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestInstance.Lifecycle;
import org.junit.jupiter.api.io.TempDir;

/**
 * A stock Hadoop 2 finds in Hadoop 3's edits, and in its image, the same namespace and the same
 * bytes. {@code -Dseeds=500} plays more random histories, from {@code -DfirstSeed} on.
 */
@NoCluster
class ReplayIT {
  private static final int CALLS = 100;

  private static final String CONCAT =
      "mkdirs /d/sub; allowSnapshot /d; createSnapshot /d s; put /d/sub/a one; put /d/sub/b two;"
          + " concat /d/sub/a /d/sub/b";
  private static final String LOOP =
      "mkdirs /d/a; allowSnapshot /d; createSnapshot /d s; put /d/a/b/f x; createSnapshot /d t;"
          + " rename /d/a/b /d/c; rename /d/c /d/e; rename /d/a /d/e/a; deleteSnapshot /d t";

  @Nested
  class From33To27 extends Pair {
    private Downgrade unpatched;

    From33To27() {
      super("2.7.3", "3.3.6");
    }

    @BeforeAll
    void startWithoutThePatches() throws IOException {
      String patches = "concat,diff-order,directory-moves,overwrite,renamed-delete,reserved-paths";
      unpatched = jvms.downgrade(jvms.newWithout(patches), jvms.stockOld());
    }

    @Test
    void aConcatUnderASnapshot() throws IOException {
      assertThat(errorsOncePatched(CONCAT, "Failed to load FSImage")).isEmpty();
    }

    @Test
    void deletingWhatWasRenamedSinceASnapshot() throws IOException {
      String renamed =
          "put /d/a/f one; allowSnapshot /d; createSnapshot /d s; rename /d/a/f /d/g;"
              + " rename /d/a /d/b; put /d/b/new bytes; extend /d/g more; ";
      assertThat(errorsOncePatched(renamed + "delete /d/b", "Safe mode is ON")).isEmpty();
      assertThat(errorsOncePatched(renamed + "put /d/g other", "Safe mode is ON")).isEmpty();
    }

    @Test
    void deletingASnapshotOfATruncatedFileThatIsOlderThanItsDirectory() throws IOException {
      String history =
          "put /d/f twoblocks; mkdirs /d/a; rename /d/f /d/a; allowSnapshot /d; createSnapshot /d"
              + " s; truncate /d/a/f 4; createSnapshot /d t; delete /d/a/f; saveNamespace;"
              + " deleteSnapshot /d s";
      assertThat(errorsOncePatched(history, "/d/.snapshot/t/a/f bytes")).isEmpty();
    }

    @Test
    void pathsBelowReserved() throws IOException {
      for (String call : List.of("createSnapshot %s s", "setQuota %s 10 -1")) {
        String history = "mkdirs /d; allowSnapshot /d; " + call.formatted("/.reserved/raw/d");
        assertThat(errorsOncePatched(history, "/.reserved/raw/d")).isEmpty();
      }
    }

    @Test
    void anOverwriteThatAQuotaStops() throws IOException {
      String history = "put /d/f old; mkdirs /d/a/b; setQuota /d 3 -1; put /d/f new";
      assertThat(errorsOncePatched(history, "/d/f")).singleElement().asString().contains("Quota");
    }

    @Test
    void aRenameOntoAnOpenFile() throws IOException {
      String history =
          "create /d/open CREATE 1; put /d/f bytes; rename2 /d/f /d/open OVERWRITE;"
              + " truncate /d/open 3; delete /d";
      assertThat(errorsOncePatched(history, "getNumUnderConstructionBlocks")).isEmpty();
    }

    @Test
    void aMoveIntoADirectoryThatHasLeftItsSnapshot() throws IOException {
      String history =
          "put /d/a/f old; mkdirs /e; allowSnapshot /d; createSnapshot /d s; rename /d/a/f /e;"
              + " rename /d/a /e; put /f new; rename /f /e/a";
      assertThat(errorsOncePatched(history, "/d/.snapshot/s/a")).isEmpty();
    }

    @Test
    void aMoveBelowAFormerChildIsRefused() throws IOException {
      assertThat(errorsOncePatched(LOOP, "StackOverflowError"))
          .singleElement()
          .asString()
          .contains("rename /d/a /d/e/a", "deleting that snapshot", Hdfs.COMMITTED);
    }

    @Test
    void theImageThat27PreparesAfterItsOwnConcat(@TempDir Path directory) throws IOException {
      String empty = directory.resolve("empty").toString();
      String prepared = directory.resolve("prepared").toString();
      NameNodeJvm stock = jvms.stockOld();
      stock.format(empty);
      List<String> history = linesOf(CONCAT + "; saveNamespace; rollingUpgrade PREPARE");

      assertThat(stock.play(empty, history)).isEmpty();
      stock.copyTo(prepared);
      assertThatThrownBy(() -> stock.load(prepared)).hasMessageContaining("Failed to load");
      for (NameNodeJvm patched : List.of(jvms.patchedOld(), jvms.patchedNew())) {
        patched.load(prepared);
        assertThat(patched.view())
            .containsEntry("/d/sub/a bytes", "onetwo")
            .containsKey("/d/.snapshot/s/sub id")
            .doesNotContainKeys("/d/.snapshot/s/sub children", "/d/.snapshot/s/sub/a id");
      }

      Downgrade withTheAgent = jvms.downgrade(jvms.patchedOld(), stock);
      assertThat(withTheAgent.play(history)).isEmpty();
      assertThat(withTheAgent.check()).isEmpty();
    }

    /** Shows a history's fault without the fixes and none with them, and returns its errors. */
    private List<String> errorsOncePatched(String history, String symptom) throws IOException {
      unpatched.play(linesOf(history));
      assertThat(unpatched.check()).get().asString().contains(symptom);

      List<String> errors = downgrade.play(linesOf(history));
      assertThat(downgrade.check()).isEmpty();
      return errors;
    }

    private static List<String> linesOf(String history) {
      return List.of(history.split("; "));
    }
  }

  @Nested
  @Tag("extended")
  class From33To210 extends Pair {
    From33To210() {
      super("2.10.2", "3.3.6");
    }
  }

  @Nested
  @Tag("extended")
  class From34To210 extends Pair {
    From34To210() {
      super("2.10.2", "3.4.1");
    }
  }

  @Nested
  @Tag("extended")
  class From35To27 extends Pair {
    From35To27() {
      super("2.7.3", "3.5.0");
    }
  }

  @TestInstance(Lifecycle.PER_CLASS)
  abstract static class Pair {
    private static final int MOST_SEEDS_TO_COVER_ALL = 200;

    private final String older;
    private final String newer;
    NameNodeJvms jvms;
    Downgrade downgrade;

    Pair(String older, String newer) {
      this.older = older;
      this.newer = newer;
    }

    @BeforeAll
    void start(@TempDir Path directory) throws IOException {
      jvms = new NameNodeJvms(directory, older, newer);
      downgrade = jvms.downgrade(jvms.patchedNew(), jvms.stockOld());
    }

    @AfterAll
    void stop() {
      jvms.close();
    }

    @Test
    void randomHistories() throws IOException {
      int first = Integer.getInteger("firstSeed", 1);
      List<String> failures = new ArrayList<>();
      for (int seed = first; seed < first + Integer.getInteger("seeds", 12); seed++) {
        List<String> history = downgrade.playRandom(seed, CALLS);
        Optional<Failure> failure = downgrade.check();
        if (failure.isPresent()) {
          List<String> shortest = downgrade.shrink(history, failure.get());
          Optional<Failure> alone = onStockAlone(shortest);
          String report =
              "Seed %d: %s%n%s%nOn stock Hadoop 3 alone: %s"
                  .formatted(seed, String.join("; ", shortest), failure.get(), alone);
          // A name is not enough: the history must also fail with no agent and no Hadoop 2.
          Optional<StockFault> name = alone.flatMap(any -> StockFault.in(shortest));
          System.out.println(name.map(fault -> "Left out as " + fault + ". ").orElse("") + report);
          if (name.isEmpty()) {
            failures.add(report);
          }
        }
      }
      assertThat(failures).isEmpty();
    }

    private Optional<Failure> onStockAlone(List<String> history) throws IOException {
      Downgrade alone = jvms.stockNewAlone();
      alone.play(history);
      return alone.check();
    }

    @Test
    void theHistoriesMakeEveryMutatingCallOfClientProtocol() throws IOException {
      NameNodeJvm writer = jvms.patchedNew();
      for (int seed = 1;
          seed <= MOST_SEEDS_TO_COVER_ALL && !writer.uncoveredMethods().isEmpty();
          seed++) {
        // Each third seed draws from all calls.
        downgrade.playRandom(3 * seed, CALLS);
      }
      assertThat(writer.uncoveredMethods()).isEmpty();
    }
  }
}
