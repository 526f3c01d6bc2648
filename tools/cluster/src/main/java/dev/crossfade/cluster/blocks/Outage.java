package dev.crossfade.cluster.blocks;

import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.function.Predicate;

/** The DataNodes that are to stop, and those that may be relied on meanwhile, by their UUIDs. */
public final class Outage {
  final Set<String> stopping;
  final Set<String> down;
  final Duration silence;
  private final Predicate<String> isUp;

  /**
   * As one NameNode sees them.
   *
   * @param isUp holds for those that are not among {@code down}, and whose latest heartbeat is more
   *     recent than {@code silence}
   */
  public Outage(Set<String> stopping, Predicate<String> isUp, Set<String> down, Duration silence) {
    this.stopping = stopping;
    this.isUp = isUp;
    this.down = down;
    this.silence = silence;
  }

  boolean threatens(BlockReplicas block) {
    return !block.survivesOn(isUp.and(node -> !stopping.contains(node)))
        && !Collections.disjoint(stopping, block.holders())
        && !block.isLost();
  }
}
