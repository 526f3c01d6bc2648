package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.SimulatedCluster.NEW;
import static dev.crossfade.roll.run.SimulatedCluster.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollDirectory;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Service;
import dev.crossfade.roll.plan.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The order of a roll, and what it does about faults, on a simulated cluster. */
class RollExecutorTest {
  private Simulation cluster;

  @BeforeEach
  void create() {
    cluster = new Simulation(true, 6, 2);
  }

  @AfterEach
  void nothingHarmfulWasDone() {
    assertThat(cluster.harm).isEmpty();
    assertThat(cluster.outages).isEmpty();
  }

  @Test
  void anUpgradeTakesHadoopsOrderAndADowngradeReversesIt() throws IOException {
    cluster.services.add(new Service("hive", List.of("h1"), 1));
    List<String> order =
        List.of(
            "restart journalnode on j1:8485",
            "restart journalnode on j2:8485",
            "restart journalnode on j3:8485",
            "restart namenode, zkfc on m2:8020",
            "restart namenode, zkfc on m1:8020",
            "restart resourcemanager on m2:8088",
            "restart resourcemanager on m1:8088",
            "restart historyserver on m2:19888",
            "restart datanode, nodemanager on w0 in /rack-0",
            "restart datanode, nodemanager on w2, w4 in /rack-0",
            "restart datanode, nodemanager on w1, w3, w5 in /rack-1",
            "restart hive on h1");
    assertThat(cluster.plan(Goal.UPGRADE).steps)
        .filteredOn(step -> !step.members.isEmpty())
        .map(Step::toString)
        .isEqualTo(order);

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.commandsRun).startsWith("prepare");
    assertThat(cluster.versions()).containsExactly(NEW);
    assertThat(cluster.plan(Goal.DOWNGRADE).steps)
        .filteredOn(step -> step.action == Step.Action.CHECK)
        .map(step -> step.phase)
        .containsExactly(
            "hive",
            "canary",
            "workers",
            "history server",
            "ResourceManagers",
            "NameNodes",
            "JournalNodes");
    assertThat(cluster.run(Goal.DOWNGRADE)).isTrue();
    assertThat(cluster.versions()).containsExactly(OLD);
  }

  @Test
  void withoutRacksDataNodesGoOneAtATime() throws IOException {
    assertThat(new Simulation(true, 5, 1).plan(Goal.UPGRADE).steps)
        .allMatch(step -> step.members.size() <= 2);
  }

  @Test
  void aNodeThatWasDeadIsListedAndNotWaitedFor() throws IOException {
    cluster.at("w3:50010").running = "";

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.state().plan.dead)
        .map(RollMember::toString)
        .containsExactly("datanode w3:50010");
    assertThat(cluster.commandsRun).noneMatch(command -> command.contains("w3:50010"));
  }

  @Test
  void aDaemonThatStaysDownIsStartedAgain() throws IOException {
    cluster.at("w2:50010").startsToFail = 1;

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.at("w2:50010").starts).isEqualTo(2);
    assertThat(cluster.at("w2:8042").starts).isEqualTo(1);
  }

  @Test
  void failuresWithinTheBudgetLeaveTheRollOpenUntilTheyAreFixed() throws IOException {
    cluster.at("w2:50010").startsToFail = 99;

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).contains("all steps have run", "datanode w2:50010 (it stays down");
    assertThat(cluster.at("w5:50010").running).isEqualTo(NEW);
    cluster.at("w2:50010").startsToFail = 0;
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.versions()).containsExactly(NEW);
  }

  @ParameterizedTest
  @CsvSource({"j1:8485, j2:8485", "m2:8020, m1:8020", "w0:50010, w2:50010"})
  void aFailedMasterOrCanaryStopsTheRollAtOnceAndADowngradeRecoversIt(String broken, String next)
      throws IOException {
    cluster.at(broken).startsToFail = 2;

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).contains(broken, "It is back on Hadoop 2.7.3");
    assertThat(cluster.at(next).starts).isZero();
    assertThat(cluster.run(Goal.DOWNGRADE)).isTrue();
    assertThat(cluster.versions()).containsExactly(OLD);
    assertThat(cluster.at(next).starts).isZero();
  }

  @Test
  void pastTheBudgetItStopsAndASkippedHostStaysSkipped() throws IOException {
    cluster.limits.failures = 1;
    cluster.blocks.clear();
    cluster.at("w2:50010").startsToFail = 99;
    cluster.at("w4:50010").startsToFail = 99;

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.at("w1:50010").starts).isZero();
    for (RollMember member : cluster.state().all(Mark.FAILED)) {
      cluster.append(new Event(0, Mark.SKIPPED, member.key(), ""));
    }
    cluster.commandsRun.clear();
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.commandsRun).noneMatch(command -> command.contains("w2:50010"));
  }

  @Test
  void aHangingCommandIsKilledAndHoldsNoOtherNodeDown() throws IOException {
    cluster.at("w2:8042").hangsAt = Commands.SWITCH;

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause())
        .contains("nodemanager w2:8042 (switch was killed after 5 min. It could not be put back");
    assertThat(cluster.state().events())
        .filteredOn(event -> event.type == Mark.DONE || event.type == Mark.RETRYING)
        .map(event -> event.type + " " + event.subject)
        .containsSubsequence("DONE nodemanager w4:8042", "RETRYING nodemanager w2:8042");
  }

  @ParameterizedTest
  @CsvSource({
    "journalnode j1:8485, m1:8020",
    "datanode w2:50010, m2:8020",
    "datanode w2:50010, w0:50010"
  })
  void whatDiesMidRollIsStartedAgain(String when, String victim) throws IOException {
    cluster.afterEvent =
        event -> {
          if (event.type == Mark.DONE && event.subject.equals(when)) {
            cluster.crash(cluster.at(victim));
          }
        };

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.versions()).containsExactly(NEW);
    assertThat(cluster.at(victim).starts).isEqualTo(2);
  }

  @Test
  void aFailedCheckpointStopsADowngradeBeforeTheNameNodeIsTouched() throws IOException {
    cluster.run(Goal.UPGRADE);
    cluster.checkpointFailure = "No space left on device";

    assertThat(cluster.run(Goal.DOWNGRADE)).isFalse();

    assertThat(cluster.pause()).contains("checkpoint of namenode m1:8020", "No space left");
    assertThat(List.of(cluster.at("m1:8020"), cluster.at("m2:8020")))
        .allMatch(nameNode -> nameNode.running.equals(NEW));
    cluster.checkpointFailure = "";
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.commandsRun)
        .containsSequence(
            "checkpoint namenode m2:8020", "check-image namenode m2:8020", "stop namenode m2:8020");
  }

  @ParameterizedTest
  @CsvSource({"UPGRADE, m2:8020", "UPGRADE, m1:8020", "DOWNGRADE, m1:8020", "DOWNGRADE, m2:8020"})
  void noNameNodeChangesVersionUntilItsImagePasses(Goal goal, String address) throws IOException {
    if (goal == Goal.DOWNGRADE) {
      cluster.run(Goal.UPGRADE);
      cluster.commandsRun.clear();
    }
    cluster.at(address).imageFails = true;

    assertThat(cluster.run(goal)).isFalse();
    assertThat(cluster.pause()).contains("image check of namenode " + address + " exited with 1");

    cluster.at(address).imageFails = false;
    cluster.at(address).hangsAt = Commands.CHECK_IMAGE;
    assertThat(cluster.resume()).isFalse();
    assertThat(cluster.pause()).contains("was killed after 4 h");
    assertThat(cluster.commandsRun).doesNotContain("stop namenode " + address);

    cluster.at(address).hangsAt = "";
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.commandsRun)
        .containsSequence("check-image namenode " + address, "stop namenode " + address);
  }

  @Test
  void aNameNodeThatIsDownIsCheckedUnlessThatProlongsAnOutage() throws IOException {
    cluster.run(Goal.UPGRADE);
    cluster.crash(cluster.at("m1:8020"));
    cluster.at("m1:8020").imageFails = true;

    assertThat(cluster.run(Goal.DOWNGRADE)).isFalse();
    assertThat(cluster.at("m1:8020").installed).isEqualTo(NEW);

    cluster.crash(cluster.at("m2:8020"));
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.versions()).containsExactly(OLD);
    assertThat(cluster.outages.remove(Role.NAME_NODE)).isTrue();
  }

  @Test
  void aJournalOfTheFirstFormatGetsTheCheckToo(@TempDir Path directory) throws IOException {
    RollDirectory rolls = new RollDirectory(directory);
    rolls.begin(cluster.plan(Goal.UPGRADE)).close();
    Path journal = directory.resolve("0001-upgrade.jsonl");
    String added = "\"format\":2(.*)\"unreachable\":\\[],\"onlyRecovers\":false,";
    Files.writeString(journal, Files.readString(journal).replaceFirst(added, "\"format\":1$1"));
    assertThat(journal).content().startsWith("{\"format\":1").doesNotContain("onlyRecovers");

    assertThat(cluster.resume(rolls)).isTrue();

    assertThat(cluster.commandsRun)
        .containsOnlyOnce("check-image namenode m1:8020", "check-image namenode m2:8020");
  }

  @Test
  void aDaemonThatCanNoLongerBeDowngradedIsNotStopped() throws IOException {
    cluster.run(Goal.UPGRADE);
    cluster.downgradeObstacles.put(cluster.at("w3:8042").member, "its store is Hadoop 3's");

    assertThat(cluster.run(Goal.DOWNGRADE)).isFalse();

    assertThat(cluster.pause()).contains("nodemanager w3:8042 (its store is Hadoop 3's)");
    assertThat(cluster.at("w3:8042").running).isEqualTo(NEW);
    cluster.downgradeObstacles.clear();
    assertThat(cluster.resume()).isTrue();
  }

  @Test
  void aPartnerThatDiesDuringTheCheckpointIsBackBeforeTheStop() throws IOException {
    cluster.run(Goal.UPGRADE);
    cluster.afterSleep =
        () -> {
          if (cluster.commandsRun.indexOf("checkpoint namenode m1:8020")
              == cluster.commandsRun.size() - 1) {
            cluster.crash(cluster.at("m2:8020"));
          }
        };

    assertThat(cluster.run(Goal.DOWNGRADE)).isTrue();

    assertThat(cluster.at("m2:8020").starts).isEqualTo(3);
  }

  @Test
  void itPausesOnMissingBlocksOnAFullDiskAndWhenAsked() throws IOException {
    cluster.missingBlocks = 3;
    assertThat(cluster.run(Goal.UPGRADE)).isFalse();
    assertThat(cluster.pause()).startsWith("3 more blocks are missing");

    cluster.missingBlocks = 0;
    cluster.freePercent = 9;
    assertThat(cluster.resume()).isFalse();
    assertThat(cluster.pause()).startsWith("only 9.0% of HDFS is free");
    assertThat(cluster.versions()).containsExactly(OLD);

    cluster.freePercent = 50;
    cluster.afterEvent = event -> cluster.pauseWanted |= event.subject.equals("datanode w1:50010");
    assertThat(cluster.resume()).isFalse();
    assertThat(cluster.pause()).isEqualTo("it was asked to");
    assertThat(cluster.state().isPausedOnFailure()).isFalse();
    assertThat(cluster.versions()).as("the batch under way has ended").containsExactly(NEW);
    assertThat(cluster.singleBlock).hasSize(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"UPGRADE", "DOWNGRADE"})
  void afterTheToolsDeathAtAnyPointItCanGoOnOrBack(Goal then) throws IOException {
    int point = 0;
    while (diesAt(++point)) {
      RollState before = cluster.state();
      Set<RollMember> started = new HashSet<>(before.all(Mark.DONE));
      started.addAll(before.all(Mark.STARTED));

      assertThat(then == Goal.UPGRADE ? cluster.resume() : cluster.run(then))
          .as(() -> cluster.state().pause().orElse(""))
          .isTrue();

      assertThat(cluster.versions())
          .as("point " + point)
          .containsExactly(then == Goal.UPGRADE ? NEW : OLD);
      assertThat(cluster.harm).as("point " + point).isEmpty();
      if (then == Goal.UPGRADE) {
        assertThat(started).allMatch(member -> cluster.processes.get(member).starts == 1);
        assertThat(cluster.singleBlock).hasSize(1);
      }
    }
    assertThat(point).isGreaterThan(100);
  }

  private boolean diesAt(int point) throws IOException {
    cluster = new Simulation(true, 2, 2);
    cluster.restartMillis = 1_000;
    AtomicInteger left = new AtomicInteger(point);
    cluster.beforeEffect =
        () -> {
          if (left.decrementAndGet() == 0) {
            throw new CancellationException();
          }
        };
    try {
      return !cluster.run(Goal.UPGRADE);
    } catch (CancellationException death) {
      return true;
    }
  }

  @Test
  void inASimulationFiveHundredNodesTakeUnderATenthOfTheirTimeOneByOne() throws IOException {
    long batched = minutesAt(new Limits().batch);
    long singly = minutesAt(1);

    System.out.printf(
        "Simulated, 500 nodes in 25 racks at 60 s a restart: %d min, against %d min one at a"
            + " time%n",
        batched, singly);
    assertThat(batched * 10).isLessThan(singly);
  }

  private long minutesAt(int batch) throws IOException {
    cluster = new Simulation(true, 500, 25);
    cluster.limits.batch = batch;
    long start = cluster.millis();
    assertThat(cluster.run(Goal.UPGRADE)).isTrue();
    assertThat(cluster.harm).isEmpty();
    return (cluster.millis() - start) / 60_000;
  }
}
