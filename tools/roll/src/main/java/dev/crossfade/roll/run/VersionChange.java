package dev.crossfade.roll.run;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.journal.Event.Mark;
import dev.crossfade.roll.journal.RollState;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The proof that a daemon's storage will open on the other Hadoop. It is no step of the plan, so
 * that a resumed roll has to give it afresh, whichever format its journal has.
 */
final class VersionChange {
  private final ClusterAdmin admin;
  private final Commands commands;
  private final Limits limits;
  private final Recorder recorder;
  private final RollState state;
  private final TemporaryChanges changes;

  VersionChange(
      ClusterAdmin admin,
      Commands commands,
      Limits limits,
      Recorder recorder,
      TemporaryChanges changes) {
    this.admin = admin;
    this.commands = commands;
    this.limits = limits;
    this.recorder = recorder;
    this.state = recorder.state;
    this.changes = changes;
  }

  /** Throws while one that a downgrade is about to stop does not report that it can go back. */
  void requireDowngradable(List<RollMember> members) throws IOException {
    if (state.plan.goal == Goal.DOWNGRADE) {
      Map<RollMember, String> reasons =
          admin.downgradeObstacles(
              members.stream()
                  .filter(member -> member.line() > 2 && !state.hasBegun(member))
                  .collect(toList()),
              state.plan.version);
      Reasons.require(reasons.isEmpty(), Reasons.list(reasons));
    }
  }

  /** Whether it is a NameNode whose next start is on another release line than its last. */
  boolean needsImageCheck(RollMember member) {
    Goal goal = state.plan.goal;
    if (member.role != Role.NAME_NODE || (goal != Goal.UPGRADE && goal != Goal.DOWNGRADE)) {
      return false;
    }
    try {
      return !state.plan.after(member).isMetBy(admin.versionOf(member));
    } catch (IOException noAnswer) {
      // One whose turn has begun has passed the check already.
      return !state.hasBegun(member);
    }
  }

  /** The checkpoint comes first, so that the check sees the image that Hadoop 2 will load. */
  void checkRunning(RollMember nameNode) throws IOException, Pause {
    if (state.plan.goal == Goal.DOWNGRADE && !isBroken(nameNode)) {
      Optional<String> failure =
          recorder.despiteCuts(() -> Reasons.attempt(() -> checkpoint(nameNode)));
      if (failure.isPresent()) {
        throw new Pause(
            "the checkpoint of "
                + nameNode
                + " has failed, and Hadoop 2 needs one where there are snapshots: "
                + failure.get());
      }
      recorder.await("the end of safe mode", limits.health, changes::leaveSafeMode);
    }
    checkImage(nameNode);
  }

  /** One that an earlier roll has left so can write no checkpoint, as one that is down cannot. */
  private boolean isBroken(RollMember nameNode) {
    Optional<String> silence =
        nameNode.version.isEmpty()
            ? Reasons.attempt(() -> admin.versionOf(nameNode))
            : Optional.empty();
    silence.ifPresent(
        why -> recorder.record(Mark.WARNING, nameNode, "it writes no checkpoint, as " + why));
    return silence.isPresent();
  }

  private void checkpoint(RollMember nameNode) throws IOException {
    changes.leaveSafeMode();
    admin.checkpoint(nameNode, changes);
  }

  /** With no active partner, a check would prolong an outage, and has no image to fetch. */
  void checkStopped(RollMember nameNode) throws IOException, Pause {
    if (admin.hasActiveNameNode(nameNode.group)) {
      checkImage(nameNode);
    } else {
      recorder.tell(nameNode + " starts with its image unchecked, as no NameNode is active");
    }
  }

  private void checkImage(RollMember nameNode) throws IOException, Pause {
    String what = "the image check of " + nameNode;
    Optional<String> failure =
        recorder.despiteCuts(
            () ->
                recorder.awaitCommand(
                    what,
                    limits.checkImage,
                    commands.begin(Commands.CHECK_IMAGE, nameNode, state.plan.after(nameNode))));
    if (failure.isPresent()) {
      throw new Pause(
          what
              + " "
              + failure.get()
              + ". To run it on another host or with other options, put a check-image command in"
              + " the cluster file");
    }
    recorder.tell(nameNode + " has passed the image check");
  }
}
