package dev.crossfade.roll.hadoop;

import static java.util.stream.Collectors.toList;

import dev.crossfade.cluster.blocks.BlockFinder;
import dev.crossfade.cluster.blocks.BlockReplicas;
import dev.crossfade.cluster.blocks.Outage;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Blocks of one nameservice that keep one DataNode from stopping, up to a limit. */
final class SoleBlocks {
  private final int limit;
  private final Map<Long, BlockReplicas> blocks = new LinkedHashMap<>();
  private final Set<Long> copiedFiles = new HashSet<>();
  private final Set<String> askedToReport = new HashSet<>();
  private RollMember nameNode;
  private long since = Ticker.REAL.millis();
  private long lastAsked = since;
  private boolean hasMore;

  /** Why the latest look at them failed, or nothing. */
  private String failure = "";

  SoleBlocks(RollMember nameNode, int limit) {
    this.nameNode = nameNode;
    this.limit = limit;
  }

  void add(BlockReplicas block, RollMember from) {
    if (from.equals(nameNode) && (blocks.size() < limit || blocks.containsKey(block.id))) {
      blocks.putIfAbsent(block.id, block);
    } else {
      hasMore = true;
    }
  }

  /** Drops those that have become safe, a few at a time, until it meets one that has not. */
  void recheck(RollMember active, BlockFinder finder, Outage outage) {
    if (!active.equals(nameNode)) {
      nameNode = active;
      since = Ticker.REAL.millis();
    }
    failure = Reasons.attempt(() -> dropSafeOnes(finder, outage)).orElse("");
  }

  private void dropSafeOnes(BlockFinder finder, Outage outage) throws IOException {
    Map<Long, BlockReplicas> unsafe = new HashMap<>();
    while (unsafe.isEmpty() && !blocks.isEmpty()) {
      List<BlockReplicas> few = blocks.values().stream().limit(BlockFinder.FEW).collect(toList());
      finder.findAmong(few, outage, block -> unsafe.put(block.id, block));
      few.forEach(block -> blocks.compute(block.id, (id, former) -> unsafe.get(id)));
    }
  }

  boolean isEmpty() {
    return blocks.isEmpty();
  }

  /** The one that was active when they were last looked at. */
  RollMember nameNode() {
    return nameNode;
  }

  /** Counted from the listing, or from a later failover. */
  boolean isOlderThan(Duration age) {
    return Ticker.REAL.millis() - since > age.toMillis();
  }

  /** One block of each file that HDFS does not copy by itself. */
  Collection<BlockReplicas> withFilesToCopy(boolean evenWithSurplus) {
    Map<Long, BlockReplicas> byFile = new LinkedHashMap<>();
    for (BlockReplicas block : blocks.values()) {
      if (block.hasReplicationOne()
          && (evenWithSurplus || !block.hasSurplus())
          && !copiedFiles.contains(block.fileId)) {
        byFile.putIfAbsent(block.fileId, block);
      }
    }
    return byFile.values();
  }

  void markCopied(BlockReplicas block) {
    copiedFiles.add(block.fileId);
  }

  /** A node whose block report may end the wait. It gives each once, with pauses between them. */
  Optional<String> nextToReport(Duration pause, Predicate<String> isUp) {
    long now = Ticker.REAL.millis();
    if (now - lastAsked < pause.toMillis()) {
      return Optional.empty();
    }
    lastAsked = now;
    Optional<String> next =
        blocks.values().stream()
            .limit(BlockFinder.FEW)
            .flatMap(BlockReplicas::doubtfulHolders)
            .filter(node -> isUp.test(node) && !askedToReport.contains(node))
            .findFirst();
    next.ifPresent(askedToReport::add);
    return next;
  }

  /** The reason why the DataNode may not stop. */
  @Override
  public String toString() {
    if (!failure.isEmpty()) {
      return LastReplicas.unknownTo(nameNode, failure);
    }
    BlockReplicas first = blocks.values().iterator().next();
    return (hasMore ? "more than " : "")
        + blocks.size()
        + " blocks have no other live replica, such as "
        + first
        + (first.isOpen ? ", which is still being written" : "")
        + (first.hasSurplus() ? ", of which HDFS is to delete a surplus replica" : "");
  }
}
