package dev.crossfade.cluster.blocks;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A block, or a group of erasure-coded ones, and its replicas that are not known as corrupt. */
public final class BlockReplicas {
  public final long id;
  public final long fileId;

  /** Leads to its file, perhaps through an inode id or a snapshot. */
  final String path;

  /** Whether it is still being written. Its replicas are then its pipeline. */
  public final boolean isOpen;

  private final boolean isStriped;

  /** The replication, or for a group the number of parts that a reader needs. */
  private final int wanted;

  private final List<Replica> replicas;

  BlockReplicas(
      long id,
      long fileId,
      String path,
      boolean isOpen,
      boolean isStriped,
      int wanted,
      List<Replica> replicas) {
    this.id = id;
    this.fileId = fileId;
    this.path = path;
    this.isOpen = isOpen;
    this.isStriped = isStriped;
    this.wanted = wanted;
    this.replicas = replicas;
  }

  /** A path that follows the file or directory when it is renamed. */
  public static String pathOf(long inodeId) {
    return "/.reserved/.inodes/" + inodeId;
  }

  /** The UUIDs of their DataNodes. */
  public Set<String> holders() {
    return replicas.stream().map(replica -> replica.node).collect(toSet());
  }

  /** Those whose replica does not count, or may be the surplus one. It may be gone already. */
  public Stream<String> doubtfulHolders() {
    return replicas.stream()
        .filter(replica -> !replica.isLive || surplusOf(replica.part) > 0)
        .map(replica -> replica.node);
  }

  /** Whether it stays readable on these DataNodes alone, whichever surplus replicas are deleted. */
  public boolean survivesOn(Predicate<String> nodes) {
    long safeParts = 0;
    for (Replica replica : replicas) {
      if (liveCopies(replica.part, nodes) > surplusOf(replica.part)) {
        safeParts |= 1L << replica.part;
      }
    }
    return Long.bitCount(safeParts) >= partsNeeded();
  }

  /** Whether even all its replicas together are too few, so that no stop can make it worse. */
  boolean isLost() {
    return replicas.stream().mapToInt(replica -> replica.part).distinct().count() < partsNeeded();
  }

  /**
   * Whether it has more live replicas than it should. HDFS will delete some, and after a failover
   * the former active NameNode may have done so already.
   */
  public boolean hasSurplus() {
    return replicas.stream().anyMatch(replica -> surplusOf(replica.part) > 0);
  }

  public boolean hasReplicationOne() {
    return !isStriped && wanted == 1;
  }

  /** The same, for a replicated block whose snapshots ask for another replication than its file. */
  BlockReplicas withReplication(int replication) {
    return isStriped
        ? this
        : new BlockReplicas(id, fileId, path, isOpen, false, replication, replicas);
  }

  private int partsNeeded() {
    return isStriped ? wanted : 1;
  }

  private int surplusOf(int part) {
    return isOpen ? 0 : Math.max(0, liveCopies(part, any -> true) - (isStriped ? 1 : wanted));
  }

  private int liveCopies(int part, Predicate<String> nodes) {
    int copies = 0;
    for (Replica replica : replicas) {
      if (replica.part == part && replica.isLive && nodes.test(replica.node)) {
        copies++;
      }
    }
    return copies;
  }

  @Override
  public String toString() {
    return "blk_" + id;
  }

  /** One copy of a block, or of one part of a group. */
  static final class Replica {
    final String node;
    final int part;

    /** False if it may go at any time, as on a node in maintenance or being decommissioned. */
    final boolean isLive;

    Replica(String node, int part, boolean isLive) {
      this.node = node;
      this.part = part;
      this.isLive = isLive;
    }
  }
}
