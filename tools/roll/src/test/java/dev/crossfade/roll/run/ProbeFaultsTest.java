package dev.crossfade.roll.run;

import static dev.crossfade.roll.run.SimulatedCluster.NEW;
import static dev.crossfade.roll.run.SimulatedCluster.OLD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.SimulatedCommands.Fate;
import dev.crossfade.roll.run.SimulatedProcess.Flaw;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A roll whose host gets no answers, or wrong ones, from daemons that serve. */
class ProbeFaultsTest {
  private static final Liveness TIMEOUT = Liveness.unknown("timed out");
  private static final Liveness REJECTED = Liveness.DOWN;

  private Simulation cluster;

  @BeforeEach
  void create() {
    cluster = new Simulation(true, 4, 2);
    cluster.restartMillis = 5_000;
    cluster.limits.start = Duration.ofSeconds(20);
    cluster.limits.health = Duration.ofMinutes(1);
    cluster.limits.drain = Duration.ofMinutes(2);
    cluster.limits.command = Duration.ofSeconds(10);
  }

  static Stream<Liveness> faults() {
    return Stream.of(TIMEOUT, REJECTED);
  }

  @ParameterizedTest
  @MethodSource("faults")
  void oneBadRoundChangesNothing(Liveness fault) throws IOException {
    // Now and then, so that it meets every stage of the roll.
    hide(member -> poll() % 7 == 0, fault);

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.harm).isEmpty();
    assertThat(cluster.processes.values()).allMatch(process -> process.starts == 1);
    assertThat(cluster.versions()).containsExactly(NEW);
  }

  @Test
  void aMasterThatCannotBeReachedPausesTheRollAndIsLeftAlone() throws IOException {
    after("journalnode j3:8485", () -> hide(at("j1:8485"), TIMEOUT));

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).contains("journalnode j1:8485", "cannot be reached: timed out");
    assertThat(cluster.commandsRun).last().isEqualTo("start journalnode j3:8485");
    hide(member -> false, TIMEOUT);
    assertThat(cluster.resume()).isTrue();
    assertThat(cluster.at("j1:8485").starts).isEqualTo(1);
    assertThat(cluster.harm).isEmpty();
  }

  @Test
  void aWorkerThatCannotBeReachedIsLeftAloneAndKeepsTheRollOpen() throws IOException {
    hide(member -> member.host.equals("w2"), TIMEOUT);

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).contains("datanode w2:50010 (it cannot be reached");
    assertThat(cluster.commandsRun).noneMatch(command -> command.contains("w2:"));
    assertThat(cluster.at("w3:50010").running).isEqualTo(NEW);
  }

  @Test
  void aDataNodeWhoseHeartbeatsGoOnIsNotDownThoughItsPortRefuses() throws IOException {
    hide(at("w2:50010"), REJECTED);

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.pause()).contains("datanode w2:50010 (it cannot be reached");
    assertThat(cluster.commandsRun).noneMatch(command -> command.contains("w2:50010"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"journalnode j1:8485", "namenode m2:8020", "datanode w0:50010"})
  void behindAFirewallThatRejectsNoMasterIsStopped(String when) throws IOException {
    cluster.getsWrongAnswers = true;
    after(
        when,
        () -> {
          hide(member -> member.role.isMaster(), REJECTED);
          cluster.commandsRun.clear();
        });

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();
    assertThat(cluster.resume()).isFalse();

    assertThat(cluster.commandsRun).noneMatch(command -> command.matches("stop .* [jm]\\d:.*"));
    assertThat(cluster.at("m1:8088").installed).isEqualTo(when.startsWith("datanode") ? NEW : OLD);
    assertThat(cluster.pause()).contains("firewall");
    assertThat(cluster.harm).isEmpty();
  }

  @Test
  void aStopThatFailedIsNotTakenForDoneAfterOneRefusal() throws IOException {
    cluster.at("j1:8485").hangsAt = Commands.STOP;
    hide(member -> poll() % 2 == 0, REJECTED);

    assertThat(cluster.run(Goal.UPGRADE)).isFalse();

    assertThat(cluster.at("j1:8485").installed).isEqualTo(OLD);
    assertThat(cluster.harm).isEmpty();
  }

  @Test
  void mastersThatDiedTogetherAreStartedOneAtATimeAndNoneIsStopped() throws IOException {
    cluster.openPortMillis = 3_000;
    List<Long> starts = new ArrayList<>();
    List<String> victims = List.of("j1:8485", "j2:8485", "m1:8020", "m2:8020", "m1:8088");
    cluster.afterEvent =
        event -> {
          if (event.type == Mark.DONE && event.subject.equals("historyserver m2:19888")) {
            victims.forEach(victim -> cluster.crash(cluster.at(victim)));
            cluster.commandsRun.clear();
          } else if (event.type == Mark.LOST) {
            starts.add(event.time);
          }
        };

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.commandsRun)
        .filteredOn(command -> command.matches("st.* [jm]\\d:.*"))
        .map(command -> command.replaceFirst(" \\w+ ", " "))
        .containsExactly(
            "start j1:8485", "start j2:8485", "start m2:8020", "start m1:8020", "start m1:8088");
    assertThat(IntStream.range(1, starts.size()))
        .allMatch(i -> starts.get(i) - starts.get(i - 1) >= cluster.openPortMillis);
  }

  @ParameterizedTest
  @MethodSource("faults")
  void aMinuteWithoutAnyConnectionAtAnyPointChangesNothing(Liveness fault) throws IOException {
    // The roll takes 60 s, and its stages between a quarter of a second and five seconds.
    for (long offset = 250; offset < 60_000; offset += 1_750) {
      create();
      long from = cluster.millis() + offset;
      BooleanSupplier isCut = () -> cluster.millis() >= from && cluster.millis() < from + 60_000;
      hide(member -> isCut.getAsBoolean(), fault);
      cluster.fate = verb -> isCut.getAsBoolean() ? Fate.FAILS : Fate.WORKS;

      assertThat(cluster.run(Goal.UPGRADE)).as("cut at " + offset).isTrue();

      assertThat(cluster.harm).isEmpty();
      assertThat(cluster.processes.values()).allMatch(process -> process.starts == 1);
    }
  }

  @Test
  void anAnswerThatWasSlowIsAskedForAgain() throws IOException {
    cluster.whileAnswering =
        () -> {
          cluster.whileAnswering = () -> {};
          cluster.crash(cluster.at("j2:8485"));
          cluster.sleep(60_000);
        };

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.outages).isEmpty();
  }

  @Test
  void aStopThatMetACutIsCheckedAgainBeforeItIsRepeated() throws IOException {
    long end = cluster.millis() + 60_000;
    cluster.fate =
        verb -> {
          cluster.fate = later -> Fate.WORKS;
          hide(member -> cluster.millis() < end, TIMEOUT);
          cluster.crash(cluster.at("j2:8485"));
          return Fate.FAILS;
        };

    assertThat(cluster.run(Goal.UPGRADE)).isTrue();

    assertThat(cluster.outages).isEmpty();
  }

  @Test
  void aDataNodeThatHasFailedIsNoSpareThoughItsNameNodeStillCountsIt() throws IOException {
    cluster.staleMillis = 60_000;
    cluster.limits.health = Duration.ofMinutes(2);
    SimulatedProcess failing = cluster.at("w1:50010");
    failing.flaw = Flaw.DIES_ONCE_REGISTERED;
    failing.flawedVersion = OLD;
    cluster.blocks.add(List.of(failing, cluster.at("w3:50010")));

    assertThat(cluster.run(Goal.RESTART)).isFalse();

    assertThat(cluster.at("w3:50010").starts).isZero();
    assertThat(cluster.harm).isEmpty();
  }

  private long poll() {
    return cluster.millis() / 250;
  }

  private void after(String restarted, Runnable action) {
    cluster.afterEvent =
        event -> {
          if (event.type == Mark.DONE && event.subject.equals(restarted)) {
            action.run();
          }
        };
  }

  private void hide(Predicate<RollMember> hidden, Liveness fault) {
    cluster.network = member -> Optional.of(fault).filter(same -> hidden.test(member));
  }

  private static Predicate<RollMember> at(String address) {
    return member -> member.address.equals(address);
  }
}
