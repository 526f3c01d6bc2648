package dev.crossfade.roll.hadoop;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.cluster.web.ForbiddenException;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.run.ClusterAdmin.UndoLog;
import dev.crossfade.roll.run.Reasons;
import java.io.IOException;
import java.util.Optional;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants.SafeModeAction;

/** The NameNodes' safe mode. The roll ends only one that it has entered, as its journal shows. */
final class SafeMode {
  private final MasterList masters;
  private final NameServices hdfs;

  SafeMode(MasterList masters, NameServices hdfs) {
    this.masters = masters;
    this.hdfs = hdfs;
  }

  /** Throws if it is on already, since opening a rolling upgrade would end it, whoever began it. */
  static void enter(RollMember nameNode, DistributedFileSystem files, UndoLog undoLog)
      throws IOException {
    Reasons.require(
        !files.getClient().setSafeMode(SafeModeAction.SAFEMODE_GET, false),
        nameNode + " is in a safe mode that is not the roll's, and that this step would end");
    undoLog.record(UndoLog.SAFE_MODE + nameNode.address, "off");
    files.getClient().setSafeMode(SafeModeAction.SAFEMODE_ENTER, false);
  }

  /** One that has restarted since is in the safe mode of its start, which must run its course. */
  void revert(String subject) throws IOException {
    for (RollMember nameNode : masters.all(Role.NAME_NODE)) {
      if (subject.equals(UndoLog.SAFE_MODE + nameNode.address) && isManual(nameNode)) {
        hdfs.client(nameNode).getClient().setSafeMode(SafeModeAction.SAFEMODE_LEAVE, false);
      }
    }
  }

  Optional<RollMember> enteredByCommand(RollMember nameNodeOrZkfc) throws IOException {
    RollMember active = hdfs.active(nameNodeOrZkfc.group);
    if (isManual(active)) {
      return Optional.of(active);
    }
    RollMember own = masters.pairedWith(nameNodeOrZkfc, Role.NAME_NODE);
    try {
      boolean hasLoaded = !own.equals(active) && !hdfs.beans(own).state().isEmpty();
      return hasLoaded && isManual(own) ? Optional.of(own) : Optional.empty();
    } catch (ForbiddenException onlyARestartHelps) {
      return Optional.empty();
    }
  }

  private boolean isManual(RollMember nameNode) throws IOException {
    return hdfs.beans(nameNode).safeMode().contains("It was turned on manually");
  }
}
