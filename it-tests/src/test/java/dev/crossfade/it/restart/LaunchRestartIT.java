package dev.crossfade.it.restart;

import static dev.crossfade.it.restart.HeldLaunches.RAN_ONCE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.it.support.Hadoops;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A NodeManager stops with one container at each step of a launch. */
@Tag("extended")
class LaunchRestartIT {
  @TempDir Path directory;

  @Test
  void eachRunsOnceThroughADowngrade() throws Exception {
    assertEachRunsOnce(Executor.DEFAULT, "3.3.6 ORDERLY 2.7.3");
  }

  @Test
  void eachRunsOnceUnderTheDefaultExecutor() throws Exception {
    assertEachRunsOnce(
        Executor.DEFAULT, "2.7.3 ORDERLY 2.7.3 KILL 3.3.6 ORDERLY 3.3.6 KILL 2.7.3 ORDERLY 3.3.6");
  }

  @Test
  void eachRunsOnceUnderTheLinuxExecutor() throws Exception {
    assertEachRunsOnce(Executor.LINUX, "2.7.3 KILL 2.7.3 ORDERLY 3.3.6 KILL 3.3.6 ORDERLY 2.7.3");
  }

  @Test
  void eachRunsOnceOnTheOtherReleaseLines() throws Exception {
    assertEachRunsOnce(Executor.DEFAULT, "2.10.2 ORDERLY 3.4.1 KILL 3.5.0 ORDERLY 2.10.2");
  }

  @Test
  void eachRunsOnceUnderTheLinuxExecutorOfTheOtherReleaseLines() throws Exception {
    assertEachRunsOnce(Executor.LINUX, "2.10.2 KILL 3.5.0 ORDERLY 3.4.1 KILL 2.10.2");
  }

  @Test
  void stockHadoopLosesThem() throws Exception {
    List<Map<LaunchStep, String>> outcomes = run(Executor.STOCK, "2.7.3 KILL 3.3.6 KILL 3.3.6");

    assertThat(outcomes)
        .allSatisfy(
            outcome -> {
              assertThat(outcome.get(LaunchStep.REQUESTED)).contains("by a previous RM");
              assertThat(outcome.get(LaunchStep.ANSWER_LOST)).contains("Attempt to relaunch");
              assertThat(outcome.get(LaunchStep.RECORDED)).isEqualTo("runs: 0, exit code: 154");
              assertThat(outcome.get(LaunchStep.FORKED)).endsWith("exit code: 154");
              assertThat(outcome.get(LaunchStep.EXITING)).isEqualTo(RAN_ONCE);
            });
    assertThat(outcomes.get(1).get(LaunchStep.SCRIPT_WRITTEN))
        .as("recovered as queued")
        .isIn("runs: 0, exit code: -1", "runs: 1, exit code: 9");
  }

  private void assertEachRunsOnce(Executor executor, String scenario) throws Exception {
    assertThat(run(executor, scenario))
        .allSatisfy(
            outcome -> assertThat(outcome.values()).as("%s", outcome).containsOnly(RAN_ONCE));
  }

  /**
   * The scenario is versions, with a {@link Stop} between each two. The containers of one restart
   * run on through all later ones.
   */
  private List<Map<LaunchStep, String>> run(Executor executor, String scenario) throws Exception {
    String[] words = scenario.split(" ");
    try (OneNodeCluster cluster =
        new OneNodeCluster(directory, executor, Hadoops.release(words[0]))) {
      HeldLaunches.install(cluster);
      cluster.sandbox.start();
      List<HeldLaunches> rounds = new ArrayList<>();
      for (int i = 1; i < words.length; i += 2) {
        HeldLaunches launches = new HeldLaunches(cluster);
        launches.restart(Stop.valueOf(words[i]), Hadoops.release(words[i + 1]));
        rounds.add(launches);
      }
      List<Map<LaunchStep, String>> outcomes = new ArrayList<>();
      for (HeldLaunches launches : rounds) {
        outcomes.add(launches.finish());
      }
      return outcomes;
    }
  }
}
