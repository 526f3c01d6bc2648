package dev.crossfade.roll.hadoop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.rpc.BlockReplicas;
import dev.crossfade.cluster.rpc.NameNodeRpc;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.Limits;
import dev.crossfade.roll.run.Reasons;
import dev.crossfade.roll.run.Ticker;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.HdfsFileStatus;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Lets DataNodes stop only if every block stays readable. Those that share a block's replicas take
 * turns. Where one has a block's only replica, the file gets another until the roll ends or pauses.
 */
final class LastReplicas {
  static final String UNDO_SUBJECT = "replication ";

  /** Each request must fit into a URL. */
  private static final int BLOCKS_PER_LOOK_UP = 200;

  private static final long REPORT_MILLIS = 60_000;

  private static final Pattern OWNER =
      Pattern.compile("Block belongs to: (.*?)\\RNo\\. of Expected", Pattern.DOTALL);

  private final Configuration conf;
  private final MasterList masters;
  private final NameServices hdfs;
  private final DataNodeList nodes;
  private final Limits limits;

  /** When each was last asked for a block report. */
  private final Map<RollMember, Long> askedToReport = new HashMap<>();

  LastReplicas(
      Configuration conf,
      MasterList masters,
      NameServices hdfs,
      DataNodeList nodes,
      Limits limits) {
    this.conf = conf;
    this.masters = masters;
    this.hdfs = hdfs;
    this.nodes = nodes;
    this.limits = limits;
  }

  Map<RollMember, String> obstacles(
      List<RollMember> members, Set<RollMember> down, Optional<ClusterAdmin.UndoLog> undoLog)
      throws IOException {
    nodes.refresh();
    List<NameNodeView> views = new ArrayList<>();
    for (RollMember nameNode : hdfs.allActive()) {
      JsonNode liveNodes = hdfs.beans(nameNode).liveNodes();
      Set<String> up = nodes.heardBy(liveNodes);
      down.forEach(other -> up.remove(other.id));
      views.add(new NameNodeView(nameNode, liveNodes, up));
    }
    Set<String> stopping = new HashSet<>();
    Map<RollMember, String> obstacles = new LinkedHashMap<>();
    for (RollMember member : members) {
      String reason =
          DaemonPoller.failureOf(
              () -> {
                for (NameNodeView view : views) {
                  if (view.up.contains(member.id) || !nodes.probe(member).isDown()) {
                    requireSafeToStop(member, view, stopping, undoLog);
                  }
                }
              });
      if (reason.isEmpty()) {
        stopping.add(member.id);
      } else {
        obstacles.put(member, reason);
      }
    }
    return obstacles;
  }

  private void requireSafeToStop(
      RollMember member,
      NameNodeView view,
      Set<String> stopping,
      Optional<ClusterAdmin.UndoLog> undoLog)
      throws IOException {
    Predicate<String> isOther = uuid -> view.up.contains(uuid) && !uuid.equals(member.id);
    List<Long> sole = new ArrayList<>();
    List<Long> shared = new ArrayList<>();
    DatanodeInfo node = nodes.infoOf(member);
    RollMember nameNode = view.nameNode;
    List<BlockReplicas> blocks = new NameNodeRpc(conf, nameNode.address).blocksOn(node);
    for (BlockReplicas block : blocks) {
      if (!block.isReadableFrom(isOther)) {
        sole.add(block.id());
      } else if (!block.isReadableFrom(isOther.and(uuid -> !stopping.contains(uuid)))) {
        shared.add(block.id());
      }
    }
    if (!limits.allowLastReplica) {
      requireCompleteList(
          member,
          nameNode,
          blocks.size(),
          view.liveNodes.path(DataNodeList.addressOf(node)).path("numBlocks").asLong());
      if (!sole.isEmpty() && undoLog.isPresent()) {
        copy(nameNode, sole, undoLog.get());
      }
      Reasons.require(
          sole.isEmpty(),
          sole.size() + " blocks have no other live replica, such as " + firstOf(sole));
    }
    Reasons.require(
        shared.isEmpty(),
        shared.size()
            + " blocks have their other replicas in this batch, such as "
            + firstOf(shared));
  }

  private static String firstOf(List<Long> blocks) {
    return blocks.isEmpty() ? "" : "blk_" + blocks.get(0);
  }

  /**
   * After a failover, Hadoop 3 leaves a disk out until its next report. 2.7 hides nothing. Open
   * blocks are never listed, so some gap is usual, and it counts only after that report was
   * demanded. A gap that lasts is met with another demand, as there may have been another failover.
   */
  private void requireCompleteList(RollMember member, RollMember nameNode, int listed, long counted)
      throws IOException {
    if (listed >= counted || masters.versionOf(nameNode).startsWith("2.7.")) {
      return;
    }

    long open = hdfs.beans(nameNode).filesUnderConstruction();
    boolean isExplained = listed + open >= counted;
    Long asked = askedToReport.get(member);
    if (asked == null || (!isExplained && Ticker.REAL.millis() - asked > REPORT_MILLIS)) {
      nodes.demandBlockReport(member);
      askedToReport.put(member, Ticker.REAL.millis());
      throw new IOException(
          "the roll waits for its block report, as the NameNode's list of its blocks is"
              + " incomplete");
    }
    Reasons.require(
        isExplained,
        nameNode
            + " lists only "
            + listed
            + " of its "
            + counted
            + " blocks. On 2.8 to 2.10, set dfs.balancer.getBlocks.min-block-size=0");
  }

  private void copy(RollMember nameNode, List<Long> blocks, ClusterAdmin.UndoLog undoLog)
      throws IOException {
    DistributedFileSystem files = hdfs.client(nameNode);
    String user =
        URLEncoder.encode(UserGroupInformation.getLoginUser().getShortUserName(), UTF_8.name());
    Set<String> paths = new LinkedHashSet<>();
    for (int from = 0; from < blocks.size(); from += BLOCKS_PER_LOOK_UP) {
      String ids =
          blocks.subList(from, Math.min(blocks.size(), from + BLOCKS_PER_LOOK_UP)).stream()
              .map(id -> "blk_" + id)
              .collect(joining("+"));
      // Under Kerberos, Hadoop 3 ignores ugi, and without SPNEGO it wants user.name.
      String query = "/fsck?ugi=" + user + "&user.name=" + user + "&blockId=" + ids;
      for (Matcher owner = OWNER.matcher(masters.web(nameNode).text(query)); owner.find(); ) {
        paths.add(owner.group(1));
      }
    }
    for (String path : paths) {
      // One that only a snapshot has cannot be changed. With more replicas, HDFS copies by itself.
      HdfsFileStatus file = path.startsWith("/") ? files.getClient().getFileInfo(path) : null;
      if (file != null && file.getReplication() == 1 && file.getErasureCodingPolicy() == null) {
        undoLog.record(UNDO_SUBJECT + file.getFileId() + " " + nameNode.group, "1");
        files.setReplication(byId(String.valueOf(file.getFileId())), (short) 2);
      }
    }
  }

  /** Leaves a file alone if it is gone, or its owner has changed its replication since. */
  void revert(String subject, String formerValue) throws IOException {
    String[] words = subject.split(" ", 3);
    DistributedFileSystem files = hdfs.client(hdfs.active(words[2]));
    try {
      if (files.getFileStatus(byId(words[1])).getReplication() == 2) {
        files.setReplication(byId(words[1]), Short.parseShort(formerValue));
      }
    } catch (FileNotFoundException deleted) {
      // Nothing is left to undo.
    }
  }

  /** This path follows a rename. */
  private static Path byId(String id) {
    return new Path("/.reserved/.inodes/" + id);
  }

  /** The DataNodes as one active NameNode sees them. */
  private static final class NameNodeView {
    final RollMember nameNode;
    final JsonNode liveNodes;

    /** The UUIDs of those that can serve a reader. */
    final Set<String> up;

    NameNodeView(RollMember nameNode, JsonNode liveNodes, Set<String> up) {
      this.nameNode = nameNode;
      this.liveNodes = liveNodes;
      this.up = up;
    }
  }
}
