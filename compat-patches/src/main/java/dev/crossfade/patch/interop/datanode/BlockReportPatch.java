package dev.crossfade.patch.interop.datanode;

import static dev.crossfade.patch.common.DataNodeChanges.change;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.server.protocol.DatanodeRegistration;
import org.apache.hadoop.hdfs.server.protocol.HeartbeatResponse;
import org.apache.hadoop.util.VersionUtil;

/**
 * A Hadoop 3 DataNode sends its full block report only once the NameNode grants a lease for it,
 * which 2.7 knows nothing of. A 2.7 NameNode then stays in safe mode, as standby or after a
 * downgrade. Now it gets each report when it is due.
 */
final class BlockReportPatch extends Patch {
  private static final String ACTOR = "BPServiceActor";

  /** Any value but 0 lets the report go. Real leases are random. */
  private static final long NO_LEASE_NEEDED = Long.MIN_VALUE;

  BlockReportPatch() {
    super(
        Declaration.interop("block-report").since(ReleaseLine.V3_3),
        change(ACTOR, "sendHeartBeat(boolean)", Grant.class),
        change(ACTOR, "blockReport(long)", Report.class));
  }

  static final class Grant {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) boolean due,
        @Advice.Return HeartbeatResponse response,
        @Advice.FieldValue("bpRegistration") DatanodeRegistration registration,
        @Advice.FieldValue(value = "fullBlockReportLeaseId", readOnly = false) long lease) {
      if (due && response.getFullBlockReportLeaseId() == 0 && predatesLeases(registration)) {
        lease = NO_LEASE_NEEDED;
      }
    }

    static boolean predatesLeases(DatanodeRegistration registration) {
      String nameNode = registration.getNamespaceInfo().getSoftwareVersion();
      return VersionUtil.compareVersions(nameNode, "2.8.0") < 0;
    }
  }

  /**
   * A vendor's 2.7 may know leases. It accepts a report with none, but not one with a false one.
   */
  static final class Report {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 0, readOnly = false) long lease) {
      if (lease == NO_LEASE_NEEDED) {
        lease = 0;
      }
    }
  }
}
