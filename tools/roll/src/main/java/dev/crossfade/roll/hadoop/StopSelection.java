package dev.crossfade.roll.hadoop;

import dev.crossfade.cluster.blocks.BlockReplicas;
import dev.crossfade.roll.plan.RollMember;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Chooses the DataNodes that may stop together. It begins with all, and takes out nodes for each
 * block that would become unreadable. That only makes earlier blocks safer, so it need not keep
 * them. The first node is never taken out for the sake of another, so a batch always moves on.
 */
final class StopSelection {
  /** For all nodes together. Any more are found by the next listing. */
  private static final int BLOCKS_KEPT = 50_000;

  private final List<RollMember> members;
  private final boolean allowLastReplica;
  private final Map<RollMember, String> obstacles = new HashMap<>();
  private final Map<RollMember, SoleBlocks> soleBlocks = new HashMap<>();

  StopSelection(List<RollMember> members, boolean allowLastReplica) {
    this.members = members;
    this.allowLastReplica = allowLastReplica;
  }

  /** Keeps enough of the block's holders running. */
  void protect(BlockReplicas block, RollMember nameNode, Predicate<String> isUp) {
    Set<String> holders = block.holders();
    Set<String> stopping = new HashSet<>();
    for (RollMember member : members) {
      if (!holders.contains(member.id)) {
        continue;
      }
      Predicate<String> isOther = isUp.and(node -> !node.equals(member.id));
      if (!allowLastReplica && !block.survivesOn(isOther)) {
        obstacles.put(member, block + " had no other live replica");
        soleBlocks
            .computeIfAbsent(
                member,
                first -> new SoleBlocks(nameNode, Math.max(1, BLOCKS_KEPT / members.size())))
            .add(block, nameNode);
      } else if (!obstacles.containsKey(member)) {
        if (stopping.isEmpty() || block.survivesOn(isOther.and(node -> !stopping.contains(node)))) {
          stopping.add(member.id);
        } else {
          obstacles.put(member, block + " has its other replicas in this batch");
        }
      }
    }
  }

  void refuse(List<RollMember> refused, String reason) {
    refused.forEach(member -> obstacles.put(member, reason));
  }

  /** Those that may not stop, each with a reason. */
  Map<RollMember, String> obstacles() {
    return obstacles;
  }

  /** Those of them that may not even stop alone. */
  Map<RollMember, SoleBlocks> soleBlocks() {
    return soleBlocks;
  }
}
