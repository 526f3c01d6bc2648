package dev.crossfade.roll.run;

import dev.crossfade.cluster.liveness.Liveness;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A running Hadoop, as a roll questions and steers it. It starts and stops no process. */
public interface ClusterAdmin {
  /** One round of connections to their ports. {@link LivenessWatch} turns rounds into proof. */
  Map<RollMember, Liveness> probe(Collection<RollMember> members);

  /** The workers among them that their masters count as alive. It costs no call to a worker. */
  Set<RollMember> heardByMasters(Collection<RollMember> members) throws IOException;

  /** Those that do not serve as wanted, each with the reason. */
  Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException;

  /**
   * Those of these Hadoop 3 daemons that do not report that they can go back, with the reason.
   *
   * @param release the Hadoop 2 to go back to, or nothing for any
   */
  Map<RollMember, String> withoutWayBack(Collection<RollMember> members, String release);

  /** The release that a master runs now. */
  String versionOf(RollMember master) throws IOException;

  boolean hasActiveNameNode(String nameService);

  /**
   * Those that may not stop now, each with the reason. All the others may stop together.
   *
   * @param down daemons that their masters may still take for alive
   * @param undoLog if there is one, this also works on the obstacles: it fails over, drains and
   *     copies
   */
  Map<RollMember, String> obstacles(
      List<RollMember> members, Set<RollMember> down, Optional<UndoLog> undoLog) throws IOException;

  /** Lets daemons that are about to be stopped get ready for it. */
  void prepareForStop(Collection<RollMember> members);

  /**
   * Has a NameNode save its namespace if there are snapshots, as Hadoop 2.7 miscounts blocks when
   * it replays some changes to them. The active one of a pair is spared, as it would take no
   * writes.
   */
  void checkpoint(RollMember nameNode) throws IOException;

  /** Throws unless each service has exactly one active master. */
  HdfsHealth health() throws IOException;

  /** Opens the rolling upgrade if need be, and tells whether all rollback images exist. */
  boolean prepare() throws IOException;

  void finalizeUpgrade() throws IOException;

  /** Throws unless HDFS and YARN serve a client. */
  void check() throws IOException;

  /** Undoes what {@link UndoLog#record} announced. */
  void revert(String subject, String formerValue) throws IOException;

  /** The applications that are running, and those that have failed since a time. */
  long[] jobs(long since) throws IOException;

  /** Where changes are noted before they are made. */
  interface UndoLog {
    void record(String subject, String formerValue) throws IOException;
  }

  /** The state of HDFS. */
  final class HdfsHealth {
    public final long missingBlocks;
    final double freePercent;

    public HdfsHealth(long missingBlocks, double freePercent) {
      this.missingBlocks = missingBlocks;
      this.freePercent = freePercent;
    }
  }
}
