package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.message.ShellWord;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Step;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the daemons that have died during a roll, and starts them again. It never runs a stop
 * command, so a daemon that only seems to be down goes on serving.
 */
final class DaemonMonitor {
  private final ClusterAdmin admin;
  private final Limits limits;
  private final Recorder recorder;
  private final RollState state;
  private final Restarts restarts;
  private final FailureBudget budget;

  DaemonMonitor(
      ClusterAdmin admin,
      Limits limits,
      Recorder recorder,
      Restarts restarts,
      FailureBudget budget) {
    this.admin = admin;
    this.limits = limits;
    this.recorder = recorder;
    this.state = recorder.state;
    this.restarts = restarts;
    this.budget = budget;
  }

  /**
   * Starts the masters that have died, and the workers that have died since their restart. Returns
   * whether there were any.
   */
  boolean reviveLost(Step step) throws IOException, Pause {
    List<RollMember> started = new ArrayList<>();
    while (true) {
      List<RollMember> lost = findDown(suspects(started));
      budget.check(step);
      if (lost.isEmpty()) {
        break;
      }
      Optional<RollMember> master =
          lost.stream()
              .filter(member -> member.role.isMaster())
              .min(Comparator.comparing(member -> member.role));
      List<RollMember> next = master.map(Collections::singletonList).orElse(lost);
      next.forEach(member -> recorder.record(Mark.LOST, member, ""));
      drive(next, Commands.SWITCH, Commands.START, Restart.AWAIT_PORT);
      budget.check(step);
      started.addAll(next);
    }
    // Only now, as a JournalNode is not healthy without a NameNode, nor that without a quorum.
    started.removeAll(budget.failed());
    drive(started, Restart.AWAIT_HEALTH);
    budget.check(step);
    return !started.isEmpty();
  }

  private List<RollMember> suspects(List<RollMember> started) {
    List<RollMember> watched = state.plan.members();
    watched.removeIf(member -> !isWatched(member) || started.contains(member));
    try {
      watched.removeAll(admin.heardByMasters(watched));
    } catch (IOException noActiveMaster) {
      // Then no worker could come back, and only the masters matter.
      watched.removeIf(member -> member.role.isWorker());
    }
    return watched;
  }

  private boolean isWatched(RollMember member) {
    return waitsForItsTurn(member) || (member.role != Role.SERVICE && state.is(member, Mark.DONE));
  }

  /** Such a master is revived on the version that it had, so that its turn skips no check. */
  boolean waitsForItsTurn(RollMember member) {
    return member.role.isMaster()
        && member.role != Role.SECONDARY_NAME_NODE
        && !member.version.isEmpty()
        && !state.hasBegun(member)
        && !state.isSettled(member);
  }

  private void drive(List<RollMember> members, String... stages) throws IOException, Pause {
    restarts.drive(
        members.stream()
            .map(member -> restarts.of(member, targetOf(member), Arrays.asList(stages)))
            .collect(toList()),
        ended -> ended.failure().ifPresent(why -> budget.giveUp(ended)));
  }

  private Target targetOf(RollMember member) {
    return state.is(member, Mark.DONE) ? state.plan.after(member) : state.plan.before(member);
  }

  /**
   * Those that are proven down. A master that stays unknown pauses the roll. Such a worker is left
   * alone, and counts as failed.
   */
  List<RollMember> findDown(List<RollMember> daemons) throws IOException, Pause {
    LivenessWatch watch = LivenessWatch.complete(admin, daemons, limits.start, recorder);
    Map<RollMember, String> masters = new LinkedHashMap<>(watch.unknown());
    masters.keySet().removeIf(member -> !member.role.isMaster());
    if (!masters.isEmpty()) {
      throw new Pause(
          "it cannot tell whether these are up or down: "
              + Reasons.list(masters)
              + ". Resume once they answer. Leave out one that is gone for good with: crossfade"
              + " roll skip "
              + ShellWord.of(masters.keySet().iterator().next().address));
    }
    watch.unknown().forEach(budget::giveUp);
    return watch.down();
  }
}
