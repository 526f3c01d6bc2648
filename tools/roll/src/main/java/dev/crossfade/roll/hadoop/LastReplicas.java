package dev.crossfade.roll.hadoop;

import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.blocks.BlockFinder;
import dev.crossfade.cluster.blocks.BlockReplicas;
import dev.crossfade.cluster.blocks.Outage;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Lets DataNodes stop only if every block stays readable. Those that share a block's replicas take
 * turns. Where one has a block's only replica, the file gets another until the roll ends or pauses.
 *
 * <p>Only a listing of all its blocks clears a node. While a node waits, just the blocks that it
 * waits for are looked at.
 */
final class LastReplicas {
  static final String UNDO_SUBJECT = ExtraReplicas.UNDO_SUBJECT;

  /** A DataNode of 2.7 reports its deletions at least this often. Later ones do so at once. */
  private static final int HEARTBEATS_PER_DELETION_REPORT = 100;

  /**
   * A block report costs the NameNode as much as a restart does, so HDFS first gets time to copy.
   */
  private static final int HEARTBEATS_BEFORE_BLOCK_REPORT = 10;

  /** A listing that took longer also answers one question that follows within this time. */
  private static final long SLOW_MILLIS = 5_000;

  private final MasterList masters;
  private final NameServices hdfs;
  private final DataNodeList nodes;
  private final Limits limits;
  private final ExtraReplicas extras;
  private final Map<RollMember, SoleBlocks> waiting = new HashMap<>();
  private @Nullable Listing slowListing;

  LastReplicas(MasterList masters, NameServices hdfs, DataNodeList nodes, Limits limits) {
    this.masters = masters;
    this.hdfs = hdfs;
    this.nodes = nodes;
    this.limits = limits;
    this.extras = new ExtraReplicas(hdfs);
  }

  Map<RollMember, String> obstacles(
      List<RollMember> members, Set<RollMember> down, Optional<ClusterAdmin.UndoLog> undoLog)
      throws IOException {
    nodes.refresh();
    Map<String, NameNodeView> views = new LinkedHashMap<>();
    for (RollMember nameNode : hdfs.allActive()) {
      views.put(nameNode.group, new NameNodeView(nameNode, down));
    }
    List<RollMember> running =
        members.stream()
            .filter(
                member ->
                    views.values().stream().anyMatch(view -> view.heard.contains(member.id))
                        || !nodes.probe(member).isDown())
            .collect(toList());
    waiting.keySet().retainAll(running);
    waiting.entrySet().removeIf(node -> isOver(node.getKey(), node.getValue(), views));

    List<RollMember> candidates = new ArrayList<>(running);
    candidates.removeAll(waiting.keySet());
    Map<RollMember, String> found = list(candidates, views.values());
    Map<RollMember, String> obstacles = new LinkedHashMap<>();
    for (RollMember member : running) {
      SoleBlocks blocks = waiting.get(member);
      if (blocks != null) {
        obstacles.put(member, workOn(blocks, views, undoLog));
      } else if (found.containsKey(member)) {
        obstacles.put(member, found.get(member));
      }
    }
    return obstacles;
  }

  /** Without an answer it goes on waiting, and a listing is not tried either. */
  private boolean isOver(RollMember member, SoleBlocks blocks, Map<String, NameNodeView> views) {
    NameNodeView view = views.get(blocks.nameNode().group);
    if (view == null) {
      return true;
    }
    blocks.recheck(view.nameNode, view.finder, view.outageOf(Collections.singleton(member)));
    return blocks.isEmpty();
  }

  /** Returns why some may not stop. Those with sole replicas are waiting from now on. */
  private Map<RollMember, String> list(List<RollMember> members, Collection<NameNodeView> views) {
    Listing earlier = slowListing;
    slowListing = null;
    if (earlier != null && earlier.answers(members, views)) {
      return earlier.obstacles;
    }

    long start = Ticker.REAL.millis();
    StopSelection selection = new StopSelection(members, limits.allowLastReplica);
    for (NameNodeView view : views) {
      List<RollMember> storing = members.stream().filter(view::concerns).collect(toList());
      Outage outage = view.outageOf(storing);
      if (!storing.isEmpty()) {
        Reasons.attempt(
                () ->
                    view.finder.findAll(
                        outage, block -> selection.protect(block, view.nameNode, view::isUp)))
            .ifPresent(why -> selection.refuse(storing, unknownTo(view.nameNode, why)));
      }
    }
    waiting.putAll(selection.soleBlocks());
    if (Ticker.REAL.millis() - start > SLOW_MILLIS) {
      slowListing = new Listing(members, views, selection.obstacles());
    }
    return selection.obstacles();
  }

  static String unknownTo(RollMember nameNode, String why) {
    return "its blocks are unknown, as " + nameNode + " cannot list them: " + why;
  }

  /** Returns what the node waits for. */
  private String workOn(
      SoleBlocks blocks, Map<String, NameNodeView> views, Optional<ClusterAdmin.UndoLog> undoLog) {
    NameNodeView view = views.get(blocks.nameNode().group);
    if (view == null || !undoLog.isPresent()) {
      return blocks.toString();
    }
    // The NameNode goes on listing a replica that a node deleted just before its restart, and sends
    // that node no copy. A refusal only leaves the wait as long as it was.
    blocks
        .nextToReport(nodes.heartbeat().multipliedBy(HEARTBEATS_BEFORE_BLOCK_REPORT), view::isUp)
        .ifPresent(node -> Reasons.attempt(() -> nodes.triggerBlockReport(node)));
    // After a failover, HDFS keeps surplus replicas for hours. Raising the replication makes them
    // count, which is right only when no deletion is under way that we cannot see.
    Duration deletionsKnown = nodes.heartbeat().multipliedBy(HEARTBEATS_PER_DELETION_REPORT + 10);
    boolean surplusIsReal = view.finder.seesExcessReplicas() && blocks.isOlderThan(deletionsKnown);
    return Reasons.attempt(
            () -> {
              for (BlockReplicas block : blocks.withFilesToCopy(surplusIsReal)) {
                extras.add(view.nameNode, block.fileId, undoLog.get());
                blocks.markCopied(block);
              }
            })
        .map(why -> blocks + ". A file cannot get a second replica: " + why)
        .orElse(blocks.toString());
  }

  void revert(String subject, String formerValue) throws IOException {
    // What was copied for a waiting node must be copied again if the roll goes on.
    waiting.clear();
    slowListing = null;
    extras.revert(subject, formerValue);
  }

  /** The DataNodes as one active NameNode sees them. */
  private final class NameNodeView {
    final RollMember nameNode;
    final BlockFinder finder;
    final Set<String> live;
    final Set<String> heard;

    /** Those that are heard, and cannot be relied on. */
    final Set<String> down;

    NameNodeView(RollMember nameNode, Set<RollMember> down) throws IOException {
      this.nameNode = nameNode;
      this.finder = BlockFinder.of(masters.web(nameNode), hdfs.client(nameNode).getClient());
      JsonNode liveNodes = hdfs.beans(nameNode).liveNodes();
      this.live = nodes.listedIn(liveNodes);
      this.heard = nodes.heardBy(liveNodes);
      this.down = down.stream().map(node -> node.id).filter(heard::contains).collect(toSet());
    }

    /** A node may have joined this nameservice since the plan was made. */
    boolean concerns(RollMember member) {
      return member.serves(nameNode.group) || live.contains(member.id);
    }

    boolean confirms(NameNodeView earlier) {
      return nameNode.equals(earlier.nameNode)
          && earlier.heard.stream().filter(earlier::isUp).allMatch(this::isUp);
    }

    boolean isUp(String node) {
      return heard.contains(node) && !down.contains(node);
    }

    Outage outageOf(Collection<RollMember> stopping) {
      Set<String> ids = stopping.stream().map(member -> member.id).collect(toSet());
      return new Outage(ids, this::isUp, down, nodes.silence());
    }
  }

  /** The outcome of a listing, and what it has assumed. */
  private static final class Listing {
    final Map<RollMember, String> obstacles;
    private final List<RollMember> members;
    private final Collection<NameNodeView> views;
    private final long end = Ticker.REAL.millis();

    Listing(
        List<RollMember> members,
        Collection<NameNodeView> views,
        Map<RollMember, String> obstacles) {
      this.members = members;
      this.views = views;
      this.obstacles = obstacles;
    }

    /** Whether the same NameNodes are active, and every node that was up still is. */
    boolean answers(List<RollMember> asked, Collection<NameNodeView> now) {
      return Ticker.REAL.millis() - end < SLOW_MILLIS
          && members.containsAll(asked)
          && views.stream().allMatch(then -> now.stream().anyMatch(view -> view.confirms(then)));
    }
  }
}
