package dev.crossfade.roll.run;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts daemons that have failed on their new version back on the one that they had. */
final class PutBack {
  private final ClusterAdmin admin;
  private final Limits limits;
  private final Recorder recorder;
  private final RollState state;
  private final Restarts restarts;
  private final StopCheck stopCheck;

  PutBack(
      ClusterAdmin admin,
      Limits limits,
      Recorder recorder,
      Restarts restarts,
      StopCheck stopCheck) {
    this.admin = admin;
    this.limits = limits;
    this.recorder = recorder;
    this.state = recorder.state;
    this.restarts = restarts;
    this.stopCheck = stopCheck;
  }

  /** A SecondaryNameNode must not run beside a NameNode of the other line. */
  boolean appliesTo(RollMember member) {
    return state.hasBegun(member)
        && member.role != Role.SECONDARY_NAME_NODE
        && !member.version.isEmpty()
        && !state.plan.after(member).isMetBy(member.version);
  }

  /** Returns, for each to which it applies, a sentence on what has become of it. */
  Map<RollMember, String> run(Collection<RollMember> failed) throws IOException, Pause {
    Map<RollMember, String> outcomes = new HashMap<>();
    List<RollMember> left = new ArrayList<>();
    for (RollMember member : failed) {
      if (appliesTo(member)) {
        left.add(member);
        downgradeObstacle(member).ifPresent(why -> outcomes.put(member, notPutBack(member, why)));
      }
    }
    left.removeAll(outcomes.keySet());
    putBack(left, outcomes);
    // A ZKFC cannot tell its version, so a later roll takes it for its NameNode's.
    List<RollMember> controllers = state.plan.members();
    controllers.removeIf(
        member ->
            member.role != Role.FAILOVER_CONTROLLER
                || !appliesTo(member)
                || left.stream()
                    .noneMatch(peer -> peer.id.equals(member.id) && state.isPutBack(peer))
                || left.contains(member));
    putBack(controllers, outcomes);
    return outcomes;
  }

  /** One that serves, if not as wanted, is not traded for one that may not start. */
  private Optional<String> downgradeObstacle(RollMember member) {
    Target anyhow = new Target(state.plan.version, "", false, false);
    if (member.line() != 2 || !restarts.serves(member, anyhow)) {
      return Optional.empty();
    }
    return Optional.ofNullable(
        admin.downgradeObstacles(Collections.singleton(member), member.version).get(member));
  }

  private void putBack(List<RollMember> members, Map<RollMember, String> outcomes)
      throws IOException, Pause {
    List<RollMember> left = new ArrayList<>(members);
    long deadline = recorder.now() + limits.start.toMillis();
    while (!left.isEmpty()) {
      LivenessWatch watch = LivenessWatch.complete(admin, left, limits.start, recorder);
      watch.unknown().forEach((member, why) -> outcomes.put(member, notPutBack(member, why)));
      left.removeAll(watch.unknown().keySet());
      List<Restart> round = new ArrayList<>();
      Optional<String> obstacle =
          Reasons.attempt(() -> round.addAll(nextRound(left, watch.down())));
      if (!obstacle.isPresent()) {
        restarts.drive(round, ended -> outcomes.put(ended.member, conclude(ended)));
        left.removeAll(outcomes.keySet());
        deadline = recorder.now() + limits.start.toMillis();
      } else if (recorder.now() > deadline) {
        left.forEach(member -> outcomes.put(member, notPutBack(member, obstacle.get())));
        return;
      } else {
        recorder.rest(obstacle.get());
      }
    }
  }

  private List<Restart> nextRound(List<RollMember> left, List<RollMember> down) throws IOException {
    List<Restart> round = new ArrayList<>();
    for (RollMember member : left) {
      // A ZKFC serves on any version.
      if (member.role != Role.FAILOVER_CONTROLLER
          && restarts.serves(member, state.plan.before(member))) {
        round.add(begin(member, Arrays.asList(Commands.SWITCH, Restart.AWAIT_HEALTH)));
      }
    }
    if (!round.isEmpty() || left.isEmpty()) {
      return round;
    }
    long since = recorder.now();
    List<RollMember> toStop =
        down.isEmpty()
            ? stopCheck.confirm(stopCheck.clear(left), since)
            : stopCheck.thoseToStopAgain(down);
    for (RollMember member : down.isEmpty() ? toStop : down) {
      List<String> stages =
          new ArrayList<>(
              toStop.contains(member)
                  ? Restart.stagesOf(member)
                  : Restart.stagesWithoutStop(member));
      stages.remove(Restart.AWAIT_CONTAINER);
      round.add(begin(member, stages));
    }
    if (down.isEmpty()) {
      stopCheck.announceStop(toStop);
    }
    return round;
  }

  private Restart begin(RollMember member, List<String> stages) {
    recorder.record(Mark.PUTTING_BACK, member, member.version);
    return restarts.of(member, state.plan.before(member), stages);
  }

  private String conclude(Restart restart) {
    Optional<String> failure = restart.failure();
    if (failure.isPresent()) {
      return notPutBack(restart.member, failure.get());
    }
    recorder.record(Mark.PUT_BACK, restart.member, restart.member.version);
    return "It is back on Hadoop " + restart.member.version;
  }

  private String notPutBack(RollMember member, String reason) {
    String problem = "could not be put back on Hadoop " + member.version + ": " + reason;
    recorder.record(Mark.WARNING, member, "it " + problem);
    return "It " + problem;
  }
}
