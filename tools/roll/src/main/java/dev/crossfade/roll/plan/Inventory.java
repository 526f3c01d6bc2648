package dev.crossfade.roll.plan;

import dev.crossfade.cluster.topology.Role;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a cluster has, as a plan needs to know it. */
public final class Inventory {
  /** The configured masters, and the workers that are alive. */
  public final Set<RollMember> members = new LinkedHashSet<>();

  public final Set<RollMember> active = new HashSet<>();

  /**
   * Workers that the masters list as dead, and Routers that are down. No roll touches them or waits
   * for them.
   */
  public final List<RollMember> dead = new ArrayList<>();

  /**
   * Those that are neither up nor proven down, with the reason. Workers and Routers are then no
   * members.
   */
  public final Map<RollMember, String> unreachable = new LinkedHashMap<>();

  /** Why some workers may be missing here. */
  public final List<String> gaps = new ArrayList<>();

  /** What an operator should know of the plan, such as what it leaves out, in whole sentences. */
  public final List<String> notes = new ArrayList<>();

  public long missingBlocks;

  /** Whether a NameNode is set to Hadoop 3's formats. That tells the intent, not what is stored. */
  public boolean committed;

  /** Takes a daemon that an earlier roll left half done, whatever its master still says of it. */
  public void addUnsure(RollMember member) {
    dead.remove(member);
    unreachable.remove(member);
    members.remove(member);
    members.add(member.running(""));
  }

  /**
   * Takes an earlier roll's word that a NameNode is an Observer, which it cannot say while down.
   */
  public void addObserver(RollMember nameNode) {
    if (members.removeIf(member -> member.equals(nameNode) && member.version.isEmpty())) {
      members.add(nameNode.running("").asObserver());
    }
  }

  /** Whether it is the ZKFC of an Observer, which needs none. */
  public boolean isOptional(RollMember controller) {
    return controller.role == Role.FAILOVER_CONTROLLER
        && members.stream().anyMatch(member -> member.observer && member.id.equals(controller.id));
  }
}
