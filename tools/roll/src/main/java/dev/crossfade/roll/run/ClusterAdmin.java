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
  /** All that the site files name, whether a plan has them or not. */
  Collection<RollMember> masters();

  /** Gets a new Kerberos ticket if that is due and possible, and throws if none is valid. */
  void renewLogin() throws IOException;

  /** One round of connections to their ports. {@link LivenessWatch} turns rounds into proof. */
  Map<RollMember, Liveness> probe(Collection<RollMember> members);

  /** The workers among them that their masters count as alive. It costs no call to a worker. */
  Set<RollMember> heardByMasters(Collection<RollMember> members) throws IOException;

  /** Those that do not serve as wanted, each with the reason. */
  Map<RollMember, String> unhealthy(Map<RollMember, Target> members) throws IOException;

  /** Those whose web server answers with HTTP 403. */
  Set<RollMember> forbidding(Collection<RollMember> members);

  /**
   * How far a NameNode has come with its start, or nothing once that is complete. The text changes
   * only with progress, and a finite number of times.
   */
  String startupProgress(RollMember nameNode) throws IOException;

  /** Makes no call before its first poll. */
  ContainerCheck checkContainers();

  /** Where the daemons that answer write their logs. */
  Map<RollMember, String> logDirectories(Collection<RollMember> members);

  /** This NameNode or the active one, if it was put into safe mode by a command. */
  Optional<RollMember> inManualSafeMode(RollMember nameNodeOrZkfc) throws IOException;

  /**
   * Those of these Hadoop 3 daemons that do not report that they can go back, with the reason. One
   * that answers with HTTP 403 cannot be asked, and passes as one that is down does.
   *
   * @param release the Hadoop 2 to go back to, or nothing for any
   */
  Map<RollMember, String> downgradeObstacles(Collection<RollMember> members, String release);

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

  /** Lets daemons get ready to be stopped, and returns those that have refused, with the reason. */
  Map<RollMember, String> prepareForStop(Collection<RollMember> members);

  /**
   * Has a NameNode save its namespace if there are snapshots, as Hadoop 2.7 miscounts blocks when
   * it replays some changes to them. The active one of a pair is spared, as it would take no
   * writes. The caller ends the safe mode that this needs, by reverting it.
   */
  void checkpoint(RollMember nameNode, UndoLog undoLog) throws IOException;

  /** Throws unless each service has exactly one active master. */
  HdfsHealth health() throws IOException;

  /**
   * Opens the rolling upgrade if need be, and tells whether all rollback images exist. The caller
   * ends the safe mode that this may need, by reverting it.
   */
  boolean prepare(UndoLog undoLog) throws IOException;

  void finalizeUpgrade() throws IOException;

  /** Throws unless HDFS and YARN serve a client. */
  void check() throws IOException;

  /** Undoes what {@link UndoLog#record} announced. */
  void revert(String subject, String formerValue) throws IOException;

  long runningApplications() throws IOException;

  /** Those that have finished between two times, except the roll's own. */
  List<FinishedApplication> finishedApplications(long from, long to) throws IOException;

  /** Where changes are noted before they are made. */
  interface UndoLog {
    /** How the subject begins for a NameNode that the roll puts into safe mode. */
    String SAFE_MODE = "safemode ";

    void record(String subject, String formerValue) throws IOException;
  }

  /** A YARN application that has ended. One that was killed has not failed. */
  final class FinishedApplication {
    public final String id;
    final long finishTime;
    public final boolean hasFailed;
    public final String description;

    public FinishedApplication(String id, long finishTime, boolean hasFailed, String description) {
      this.id = id;
      this.finishTime = finishTime;
      this.hasFailed = hasFailed;
      this.description = description;
    }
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
