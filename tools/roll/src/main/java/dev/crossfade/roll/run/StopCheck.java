package dev.crossfade.roll.run;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.RollMember;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Decides which daemons may stop now. Every stop of a daemon that others depend on passes here. */
final class StopCheck {
  /** An answer that is older is asked for once more. */
  private static final long FRESH_MILLIS = 5_000;

  private final ClusterAdmin admin;
  private final Recorder recorder;
  private final RollState state;
  private final TemporaryChanges changes;

  StopCheck(ClusterAdmin admin, Recorder recorder, TemporaryChanges changes) {
    this.admin = admin;
    this.recorder = recorder;
    this.state = recorder.state;
    this.changes = changes;
  }

  /** Works on the obstacles, and returns those that have none. Throws if that leaves none. */
  List<RollMember> clear(List<RollMember> members) throws IOException {
    return without(obstacles(members, Optional.of(changes)), members);
  }

  /** Those of the cleared that may still stop, if their check began at that time. */
  List<RollMember> confirm(List<RollMember> cleared, long since) throws IOException {
    return recorder.now() - since > FRESH_MILLIS
        ? without(obstacles(cleared, Optional.empty()), cleared)
        : cleared;
  }

  /**
   * A start that went wrong may have left a process with no port, which a stop ends. But a closed
   * port may be a firewall's, so even that stop must pass the safety checks.
   */
  List<RollMember> thoseToStopAgain(List<RollMember> down) {
    List<RollMember> touched = new ArrayList<>(down);
    touched.removeIf(member -> !state.hasBegun(member) && !member.version.isEmpty());
    List<RollMember> safe = new ArrayList<>();
    if (!touched.isEmpty()) {
      long since = recorder.now();
      Reasons.attempt(
          () ->
              safe.addAll(confirm(without(obstacles(touched, Optional.empty()), touched), since)));
    }
    return safe;
  }

  /** The roll goes on without the notice, as the stop command is what stops a daemon. */
  void announceStop(List<RollMember> members) {
    admin
        .prepareForStop(members)
        .forEach(
            (member, why) ->
                recorder.record(
                    Mark.WARNING, member, "it could not warn its clients of the restart: " + why));
  }

  private static List<RollMember> without(Map<RollMember, String> obstacles, List<RollMember> all)
      throws IOException {
    List<RollMember> cleared = new ArrayList<>(all);
    cleared.removeAll(obstacles.keySet());
    Reasons.require(!cleared.isEmpty(), all.get(0) + ": " + obstacles.get(all.get(0)));
    return cleared;
  }

  private Map<RollMember, String> obstacles(
      List<RollMember> members, Optional<ClusterAdmin.UndoLog> undoLog) throws IOException {
    for (RollMember member : members) {
      if (member.role == Role.NAME_NODE || member.role == Role.FAILOVER_CONTROLLER) {
        requireNoManualSafeMode(member);
      }
    }
    return admin.obstacles(members, notUp(), undoLog);
  }

  /** A restart or a failover would end it. A NameNode that has failed need not answer. */
  private void requireNoManualSafeMode(RollMember member) throws IOException {
    Optional<RollMember> nameNode = Optional.empty();
    try {
      changes.leaveSafeMode();
      nameNode = admin.inManualSafeMode(member);
    } catch (IOException e) {
      if (!state.isBrokenMaster(member)) {
        throw e;
      }
    }
    if (nameNode.isPresent()) {
      throw new IOException(
          "an operator has put " + nameNode.get() + " into safe mode, which a restart would end");
    }
  }

  /**
   * Those that the roll has touched or given up on. Their masters may still take them for alive.
   */
  private Set<RollMember> notUp() {
    Set<RollMember> doubtful = new HashSet<>(state.unsure());
    doubtful.addAll(state.all(Mark.FAILED));
    doubtful.removeIf(member -> member.role == Role.SERVICE);
    Map<RollMember, Liveness> answers = admin.probe(doubtful);
    doubtful.removeIf(member -> answers.get(member) == Liveness.UP);
    return doubtful;
  }
}
