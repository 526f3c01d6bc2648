package dev.crossfade.roll;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.roll.hadoop.HadoopClusterAdmin;
import dev.crossfade.roll.plan.Inventory;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.runtime.HadoopVersion;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A roll's two checks, for sites that do the restarts themselves. Each gives every chosen daemon
 * with the reason why it fails the check, which is empty if it passes.
 */
public final class DaemonChecks {
  private final HadoopClusterAdmin admin;
  private final Inventory cluster;
  private final List<RollMember> members;

  /** Chooses the daemons of these roles that a word names, as a host with or without a port. */
  public DaemonChecks(Roll roll, List<String> words, Set<Role> roles) throws IOException {
    admin = roll.admin;
    Predicate<RollMember> isAsked =
        member -> roles.contains(member.role) && words.stream().anyMatch(member::isCalled);
    cluster = admin.inventory(isAsked);
    Roll.require(cluster.gaps.isEmpty(), String.join("; ", cluster.gaps));
    members =
        Stream.of(cluster.members, cluster.dead, cluster.unreachable.keySet())
            .flatMap(Collection::stream)
            .filter(isAsked)
            .distinct()
            .collect(toList());
    for (String word : words) {
      Roll.require(
          members.stream().anyMatch(member -> member.isCalled(word)),
          "the cluster has no such daemon on " + Printable.quote(word));
    }
  }

  /** Whether they may all stop together now. */
  public Map<RollMember, String> safeToStop() throws IOException {
    admin.health();
    // Those that it was not asked about may have died too, which their masters do not know yet.
    Map<RollMember, Liveness> missing =
        admin.probe(
            cluster.members.stream()
                .filter(member -> member.role == Role.DATA_NODE)
                .collect(toList()));
    missing.values().removeIf(Liveness::isUp);
    return answers(admin.obstacles(members, missing.keySet(), Optional.empty()));
  }

  /** Whether they serve, on this version unless it is empty, and can still be downgraded. */
  public Map<RollMember, String> healthy(String version) throws IOException {
    Roll.require(
        version.isEmpty() || HadoopVersion.tryParse(version).isPresent(),
        "--on: " + Printable.quote(version) + " is not a version");
    Map<RollMember, Target> targets = new LinkedHashMap<>();
    for (RollMember member : members) {
      boolean needsAgent = !cluster.committed && member.role.keepsFormats() && member.line() > 2;
      targets.put(member, new Target(version, "", needsAgent, false));
    }
    Map<RollMember, String> problems = new HashMap<>();
    if (!cluster.committed && admin.cameFromHadoop2(cluster)) {
      problems.putAll(
          admin.downgradeObstacles(
              members.stream().filter(member -> member.line() > 2).collect(toList()), ""));
    }
    problems.putAll(admin.unhealthy(targets));
    return answers(problems);
  }

  private Map<RollMember, String> answers(Map<RollMember, String> problems) {
    Map<RollMember, String> answers = new LinkedHashMap<>();
    for (RollMember member : members) {
      answers.put(
          member, cluster.unreachable.getOrDefault(member, problems.getOrDefault(member, "")));
    }
    return answers;
  }
}
