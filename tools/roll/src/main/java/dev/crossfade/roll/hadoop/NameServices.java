package dev.crossfade.roll.hadoop;

import com.fasterxml.jackson.databind.JsonNode;
import dev.crossfade.cluster.rpc.FailoverControllerRpc;
import dev.crossfade.cluster.rpc.NameNodeRpc;
import dev.crossfade.cluster.rpc.ObserverRpc;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.NameNodeBeans;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin;
import dev.crossfade.roll.run.Reasons;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.RollingUpgradeAction;
import org.apache.hadoop.hdfs.protocol.RollingUpgradeInfo;
import org.jspecify.annotations.Nullable;

/** The NameNodes: which is active, their failover, and the rolling upgrade. */
final class NameServices implements Closeable {

  private static final int IMAGE_MILLIS = 3_600_000;

  /** Hadoop's own mark for a DataNode that may be down. */
  private static final int STALE_SECONDS = 30;

  private final Configuration conf;
  private final MasterList masters;
  private final Map<RollMember, DistributedFileSystem> clients = new HashMap<>();

  NameServices(Configuration conf, MasterList masters) {
    this.conf = conf;
    this.masters = masters;
  }

  private String stateOf(RollMember nameNode) {
    try {
      return beans(nameNode).state();
    } catch (IOException e) {
      return Reasons.of(e);
    }
  }

  RollMember active(String service) throws IOException {
    return MasterList.soleActive("NameNodes", masters.all(Role.NAME_NODE, service), this::stateOf);
  }

  List<RollMember> allActive() throws IOException {
    List<RollMember> active = new ArrayList<>();
    for (String service : masters.nameServices()) {
      active.add(active(service));
    }
    return active;
  }

  NameNodeBeans beans(RollMember nameNode) throws IOException {
    return masters.web(nameNode).asNameNode();
  }

  /** A client of this one NameNode, so that no call waits out a failover. */
  synchronized DistributedFileSystem client(RollMember nameNode) throws IOException {
    DistributedFileSystem client = clients.get(nameNode);
    if (client == null) {
      client = new NameNodeRpc(conf, nameNode.address).fileSystem();
      clients.put(nameNode, client);
    }
    return client;
  }

  private DistributedFileSystem clientForImageSave(RollMember nameNode) throws IOException {
    return new NameNodeRpc(conf, nameNode.address).withTimeout(IMAGE_MILLIS).fileSystem();
  }

  /**
   * Makes an Observer one again, once it could serve reads. It starts as a standby, because Hadoop
   * takes only one of {@code -observer} and {@code -rollingUpgrade}.
   */
  void requireServing(RollMember nameNode) throws IOException {
    requireFit(nameNode);
    if (nameNode.observer && !stateOf(nameNode).equals("observer")) {
      // With a ZKFC of its own, it may have won an election since its start.
      requireNotActive(nameNode, true);
      ObserverRpc.transitionToObserver(conf, nameNode.address);
      Reasons.require(stateOf(nameNode).equals("observer"), "it is not an Observer again");
    }
  }

  /** A standby must be fit to take over: out of safe mode, and known to the DataNodes. */
  private void requireFit(RollMember nameNode) throws IOException {
    String state = stateOf(nameNode);
    Reasons.require(state.matches("active|standby|observer"), state);
    String safeMode = beans(nameNode).safeMode();
    Reasons.require(safeMode.isEmpty(), safeMode);
    RollMember active = active(nameNode.group);
    if (!active.equals(nameNode)) {
      JsonNode known = beans(nameNode).liveNodes();
      for (Map.Entry<String, JsonNode> node : beans(active).liveNodes().properties()) {
        Reasons.require(
            known.has(node.getKey())
                || node.getValue().path("lastContact").asLong() > STALE_SECONDS,
            node.getKey() + " has not registered with it");
      }
    } else if (masters.web(nameNode).jvm("Uptime").asLong() < STALE_SECONDS * 1000L) {
      // With hardly any blocks, as in a new nameservice, it does not wait in safe mode.
      Reasons.require(
          !beans(nameNode).liveNodes().isEmpty() && beans(nameNode).missingBlocks() == 0,
          "its DataNodes have not all reported their blocks");
    }
  }

  /** Throws while this NameNode is the active one of several. */
  void requireNotActive(RollMember nameNode, boolean mayFailOver) throws IOException {
    List<RollMember> others = masters.all(Role.NAME_NODE, nameNode.group);
    others.remove(nameNode);
    if (others.isEmpty() || !active(nameNode.group).equals(nameNode)) {
      return;
    }
    Reasons.require(mayFailOver, "it is the active NameNode. Fail over first");
    others.removeIf(other -> !stateOf(other).equals("standby"));
    RollMember successor = successorAmong(others);
    others.remove(successor);
    others.removeIf(other -> !hasController(other));
    others.add(nameNode);
    List<String> rivals = new ArrayList<>();
    for (RollMember rival : others) {
      rivals.add(controllerOf(rival).address);
    }
    FailoverControllerRpc.takeOver(conf, controllerOf(successor).address, rivals);
    Reasons.require(!active(nameNode.group).equals(nameNode), "it is still active");
  }

  /** The first that is fit. Throws why the last one is not. */
  private RollMember successorAmong(List<RollMember> standbys) throws IOException {
    String reason = "no standby can take over";
    for (RollMember standby : standbys) {
      reason = DaemonPoller.failureOf(() -> requireFit(standby));
      if (reason.isEmpty() && hasController(standby)) {
        return standby;
      }
      reason = reason.isEmpty() ? "the ZKFC of " + standby + " is not up" : reason;
    }
    throw new IOException(reason);
  }

  private boolean hasController(RollMember nameNode) {
    return masters.all(Role.FAILOVER_CONTROLLER).stream()
        .anyMatch(
            controller -> controller.id.equals(nameNode.id) && masters.probe(controller).isUp());
  }

  private RollMember controllerOf(RollMember nameNode) throws IOException {
    return masters.pairedWith(nameNode, Role.FAILOVER_CONTROLLER);
  }

  void checkpointSnapshots(RollMember nameNode, ClusterAdmin.UndoLog undoLog) throws IOException {
    RollMember active = active(nameNode.group);
    boolean leadsPair =
        active.equals(nameNode) && masters.all(Role.NAME_NODE, nameNode.group).size() > 1;
    if (!leadsPair && client(active).getSnapshottableDirListing() != null) {
      try (DistributedFileSystem files = clientForImageSave(nameNode)) {
        SafeMode.enter(nameNode, files, undoLog);
        files.saveNamespace();
      }
    }
  }

  boolean prepare(ClusterAdmin.UndoLog undoLog) throws IOException {
    boolean ready = true;
    for (RollMember nameNode : allActive()) {
      try (DistributedFileSystem files = clientForImageSave(nameNode)) {
        if (upgradeOf(files) == null) {
          if (masters.all(Role.NAME_NODE, nameNode.group).size() == 1) {
            // With no standby to write the rollback image, the NameNode demands safe mode.
            SafeMode.enter(nameNode, files, undoLog);
          }
          files.rollingUpgrade(RollingUpgradeAction.PREPARE);
        }
        RollingUpgradeInfo upgrade = upgradeOf(files);
        ready &= upgrade != null && upgrade.createdRollbackImages();
      }
    }
    return ready;
  }

  private static @Nullable RollingUpgradeInfo upgradeOf(DistributedFileSystem files)
      throws IOException {
    return files.rollingUpgrade(RollingUpgradeAction.QUERY);
  }

  boolean isUpgrading() throws IOException {
    for (RollMember nameNode : allActive()) {
      if (upgradeOf(client(nameNode)) != null) {
        return true;
      }
    }
    return false;
  }

  void finalizeUpgrade() throws IOException {
    for (RollMember nameNode : allActive()) {
      if (upgradeOf(client(nameNode)) != null) {
        client(nameNode).rollingUpgrade(RollingUpgradeAction.FINALIZE);
      }
    }
  }

  /** Writes a file, and reads it back. The root is the one directory that every cluster has. */
  void check() throws IOException {
    Path file = new Path("/.crossfade-roll-check");
    String text = UUID.randomUUID().toString();
    for (RollMember nameNode : allActive()) {
      DistributedFileSystem files = client(nameNode);
      try (FSDataOutputStream out = files.create(file)) {
        out.writeUTF(text);
      }
      try (FSDataInputStream in = files.open(file)) {
        Reasons.require(
            in.readUTF().equals(text),
            nameNode + " returned a test file with other bytes than were written");
      } finally {
        files.delete(file, false);
      }
    }
  }

  ClusterAdmin.HdfsHealth health() throws IOException {
    long missing = 0;
    double free = 100;
    for (RollMember nameNode : allActive()) {
      missing += beans(nameNode).missingBlocks();
      free = Math.min(free, beans(nameNode).percentRemaining());
    }
    return new ClusterAdmin.HdfsHealth(missing, free);
  }

  @Override
  public synchronized void close() throws IOException {
    for (DistributedFileSystem client : clients.values()) {
      client.close();
    }
  }
}
