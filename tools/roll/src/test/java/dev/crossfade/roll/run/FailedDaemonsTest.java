package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.SimulatedCluster.NEW;
import static dev.crossfade.roll.run.SimulatedCluster.OLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.run.ClusterAdmin.FinishedApplication;
import dev.crossfade.roll.run.SimulatedProcess.Flaw;
import dev.crossfade.roll.run.SimulatedProcess.SafeMode;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** What a roll does and says when a step fails, on a simulated cluster. */
class FailedDaemonsTest {
  private Simulation cluster = create(true);

  private static Simulation create(boolean hasPairs) {
    Simulation simulation = new Simulation(hasPairs, 4, 2);
    simulation.restartMillis = 20_000;
    simulation.shortestSleep = 1_000;
    return simulation;
  }

  @AfterEach
  void nothingHarmfulWasDone() {
    assertThat(cluster.harm).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "EXITS_AT_ONCE, true, 5, it has died: 'FATAL no such codec'. See its log in /var/log/hadoop on"
        + " m1",
    "DIES_WHILE_STARTING, false, 15, it has died. See its log in /var/log/hadoop on m1",
    "EXITS_AT_ONCE, false, 125, it stays down. See its log in /var/log/hadoop on m1",
    "FORBIDS, false, 135, /jmx answers with HTTP 403",
    "NEVER_SERVES, false, 1805, it does not serve"
  })
  void theOnlyResourceManagerIsPutBackAfterOneAttempt(
      Flaw flaw, boolean hasStatusCommand, int seconds, String reason) throws IOException {
    cluster = create(false);
    cluster.hasStatusCommand = hasStatusCommand;
    SimulatedProcess manager = cluster.at("m1:8088");
    manager.flaw = flaw;

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).contains(reason, "It is back on Hadoop 2.7.3");
    assertThat(cluster.state().isPausedOnFailure()).isTrue();
    assertThat(manager.running).isEqualTo(OLD);
    assertThat(manager.active).isTrue();
    assertThat(cluster.events(Mark.FAILED).get(0).time - cluster.events(Mark.STARTED).get(1).time)
        .isLessThan(seconds * 1_000L);
    manager.flaw = Flaw.NONE;
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.versions()).containsExactly(NEW);
  }

  @Test
  void aZkfcFollowsItsNameNodeBackAndBothAreCheckedAgain() throws IOException {
    cluster.at("m2:8020").flaw = Flaw.DIES_WHILE_STARTING;

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.at("m2:8019").running).isEqualTo(OLD);
    cluster.at("m2:8020").flaw = Flaw.NONE;
    cluster.commandsRun.clear();
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.commandsRun).contains("check-image namenode m2:8020", "stop zkfc m2:8019");
    assertThat(cluster.outages).isEmpty();
  }

  @Test
  void oneThatServesAndCannotBeDowngradedIsLeftRunning() throws IOException {
    SimulatedProcess node = cluster.at("w0:8042");
    node.flaw = Flaw.FAILS_CONTAINERS;
    cluster.downgradeObstacles.put(node.member, "its store is Hadoop 3's");

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).contains("could not be put back on Hadoop 2.7.3: its store is");
    assertThat(node.running).isEqualTo(NEW);
  }

  @Test
  void aMasterThatDiesDuringABatchOfWorkersIsStartedWithoutBlameForThem() throws IOException {
    cluster = create(false);
    cluster.afterEvent =
        event -> {
          if (event.type == Mark.STARTED && event.subject.equals("nodemanager w0:8042")) {
            cluster.crash(cluster.at("m1:8088"));
          }
        };

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.events(Mark.LOST)).hasSize(1);
    assertThat(cluster.events(Mark.RETRYING)).isEmpty();
  }

  @Test
  void aNameNodeMayLoadForHoursWhileItMakesProgress() throws IOException {
    cluster.at("m2:8020").extraStartMillis = Duration.ofHours(2).toMillis();

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.at("m2:8020").starts).isEqualTo(1);
  }

  @ParameterizedTest
  @EnumSource(names = {"UPGRADE", "RESTART"})
  void aNodeThatFailsContainersStopsTheRollAtTheCanary(Goal goal) throws IOException {
    cluster.at("w0:8042").flaw = Flaw.FAILS_CONTAINERS;
    cluster.at("w0:8042").flawedVersion = goal == Goal.UPGRADE ? NEW : OLD;

    assertThat(cluster.run(goal)).isFalse();

    assertThat(cluster.pause()).contains("nodemanager w0:8042 (a container has failed on it");
    assertThat(cluster.at("w0:8042").running).isEqualTo(OLD);
    assertThat(cluster.at("w2:8042").starts).isZero();
  }

  @Test
  void whatCouldNotBeCheckedOrAnnouncedIsInTheJournal() throws IOException {
    cluster.hasRoomForContainers = false;
    cluster.shutdownRefusal = "Permission denied.";

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.events(Mark.WARNING))
        .map(event -> event.subject + ": " + event.detail)
        .hasSize(8)
        .contains(
            "nodemanager w0:8042: it has run no container, as it is full",
            "datanode w0:50010: it could not warn its clients of the restart: Permission denied.");
  }

  @Test
  void anOperatorsSafeModeHoldsTheRollUpAndStaysOn() throws IOException {
    cluster = create(false);
    cluster.enterSafeModeAsOperator(cluster.at("m1:8020"));
    assertThat(cluster.run(Goal.UPGRADE)).isFalse();
    assertThat(cluster.pause()).contains("a safe mode that is not the roll's");

    assertThat(cluster.run(Goal.RESTART)).isFalse();

    assertThat(cluster.pause()).contains("an operator has put namenode m1:8020 into safe mode");
    assertThat(cluster.at("m1:8020").safeMode).isEqualTo(SafeMode.OPERATOR);
  }

  @Test
  void theRollsOwnSafeModeEndsEvenIfTheToolIsKilled() throws IOException {
    cluster = create(false);
    cluster.beforeEffect =
        () -> {
          if (cluster.at("m1:8020").safeMode == SafeMode.ROLL) {
            throw new CancellationException();
          }
        };
    assertThatThrownBy(() -> cluster.run(Goal.UPGRADE)).isInstanceOf(CancellationException.class);
    cluster.beforeEffect = () -> {};

    assertThat(cluster.run(Goal.DOWNGRADE)).isTrue();

    assertThat(cluster.at("m1:8020").safeMode).isEqualTo(SafeMode.OFF);
  }

  @Test
  void whenTheTicketExpiresItStartsWhatItHasStoppedAndBlamesNoDaemon() throws IOException {
    cluster.afterEvent =
        event -> cluster.hasTicket &= !event.subject.equals("resourcemanager m2:8088");

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).isEqualTo("its ticket has expired");
    assertThat(cluster.at("m2:8088").running).isEqualTo(NEW);
    cluster.afterEvent = event -> {};
    cluster.hasTicket = true;
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.processes.values()).allMatch(process -> process.starts == 1);
  }

  @ParameterizedTest
  @CsvSource({
    "UPGRADE, 0, 3, true",
    "UPGRADE, 0, 4, false",
    "RESTART, 0, 4, false",
    "UPGRADE, 10, 23, true",
    "UPGRADE, 10, 24, false",
    "DOWNGRADE, 0, 100, true"
  })
  void itPausesWhenMoreOfAHundredApplicationsFailThanBefore(
      Goal goal, int failedBefore, int failedDuring, boolean finishes) throws IOException {
    if (goal == Goal.DOWNGRADE) {
      cluster.run(Goal.UPGRADE);
    }
    finishAHundred("before", failedBefore, cluster.millis() - 1);
    cluster.afterEvent =
        event -> {
          if (event.type == Mark.DONE && event.subject.equals("nodemanager w0:8042")) {
            finishAHundred("during", failedDuring, cluster.millis());
          }
        };

    assertThat(cluster.run(goal)).isEqualTo(finishes);

    assertThat(cluster.state().failedApplications()).hasSize(failedDuring).containsKey("during_0");
    if (!finishes) {
      assertThat(cluster.pause())
          .startsWith(failedDuring + " of the last 100")
          .contains("during_0");
      assertThat(cluster.at("w2:8042").starts).isZero();
      cluster.sleep(1_000);
      assertThat(cluster.resume()).isTrue();
    }
  }

  private void finishAHundred(String name, int failed, long time) {
    for (int i = 0; i < 100; i++) {
      cluster.applications.add(new FinishedApplication(name + "_" + i, time, i < failed, ""));
    }
  }
}
