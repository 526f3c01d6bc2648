package dev.crossfade.roll.hadoop;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin;
import java.util.ArrayList;
import java.util.Set;

/**
 * Masters that answer with HTTP 403. They are up, cannot tell their version, and need a restart.
 */
public final class ForbiddingMasters {
  private ForbiddingMasters() {}

  /** A restart on the same version gives them that of all other daemons, if those agree. */
  public static void admit(ClusterAdmin admin, Inventory cluster, Goal goal) {
    Set<RollMember> forbidding =
        admin.forbidding(
            cluster.unreachable.keySet().stream()
                .filter(member -> member.role.isMaster())
                .collect(toList()));
    cluster.unreachable.keySet().removeAll(forbidding);
    // A ZKFC has its NameNode's id.
    Set<String> ids = forbidding.stream().map(member -> member.id).collect(toSet());
    Set<String> versions = cluster.members.stream().map(member -> member.version).collect(toSet());
    versions.remove("");
    if (goal == Goal.RESTART && versions.size() == 1) {
      for (RollMember member : new ArrayList<>(cluster.members)) {
        if (ids.contains(member.id)) {
          cluster.members.remove(member);
          cluster.members.add(member.running(versions.iterator().next()));
        }
      }
    }
  }
}
