package dev.crossfade.roll.plan;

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

  /** Workers that the masters list as dead. No roll touches them or waits for them. */
  public final List<RollMember> dead = new ArrayList<>();

  /** Those that are neither up nor proven down, with the reason. Only masters stay members. */
  public final Map<RollMember, String> unreachable = new LinkedHashMap<>();

  /** Why some workers may be missing here. */
  public final List<String> gaps = new ArrayList<>();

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
}
