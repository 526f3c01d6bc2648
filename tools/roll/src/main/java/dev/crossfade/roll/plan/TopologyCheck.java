package dev.crossfade.roll.plan;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.CrossfadeException;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.util.List;

/** Refuses a roll that would stall half way, or leave a service with no daemon to serve it. */
final class TopologyCheck {
  /** Also the first with more than two NameNodes in a nameservice. */
  private static final HadoopVersion FIRST_WITH_OBSERVERS = HadoopVersion.of("2.10");

  private TopologyCheck() {}

  static void require(Goal goal, String version, Inventory cluster, List<RollMember> wanted) {
    for (RollMember member : wanted) {
      if (member.role == Role.NAME_NODE) {
        List<RollMember> peers =
            cluster.members.stream()
                .filter(peer -> peer.role == Role.NAME_NODE && peer.group.equals(member.group))
                .collect(toList());
        requireStandby(member.group, peers);
        if (goal == Goal.DOWNGRADE) {
          requireSupport(member.group, peers, version);
        }
      } else if (member.role == Role.ROUTER && !member.version.isEmpty()) {
        requireOtherRouter(member, cluster);
      }
    }
  }

  /** An Observer neither takes over nor writes the rollback image. */
  private static void requireStandby(String service, List<RollMember> nameNodes) {
    if (nameNodes.size() > 1 && nameNodes.stream().filter(peer -> !peer.observer).count() < 2) {
      throw new CrossfadeException(
          "the nameservice "
              + service
              + " has Observers and no standby, so no NameNode could take over. Make one of them a"
              + " standby, and start its ZKFC");
    }
  }

  private static void requireSupport(String service, List<RollMember> nameNodes, String version) {
    if (nameNodes.size() > 2 && HadoopVersion.of(version).compareTo(FIRST_WITH_OBSERVERS) < 0) {
      throw new CrossfadeException(
          "Hadoop "
              + version
              + " allows two NameNodes in a nameservice, and no Observer. Stop the others of "
              + service
              + ", and remove them from dfs.ha.namenodes."
              + service);
    }
  }

  private static void requireOtherRouter(RollMember router, Inventory cluster) {
    List<RollMember> others =
        cluster.members.stream()
            .filter(other -> other.role == Role.ROUTER && !other.equals(router))
            .collect(toList());
    if (!router.isReplacedBy(others)) {
      throw new CrossfadeException(
          "no other Router would serve the clients of "
              + router
              + " while it restarts. Start another, or remove "
              + Role.ROUTER
              + " from `roles` in the cluster file");
    }
  }
}
