package dev.crossfade.patch.extras.diagnostics;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.Names;
import java.io.UnsupportedEncodingException;
import java.net.URLDecoder;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.mapreduce.v2.app.job.JobStateInternal;
import org.apache.hadoop.yarn.api.protocolrecords.FinishApplicationMasterRequest;
import org.apache.hadoop.yarn.api.records.FinalApplicationStatus;
import org.jspecify.annotations.Nullable;

/**
 * An ApplicationMaster that reports its application as failed does not know that Crossfade chose
 * its runtime. Its diagnostics now end with the notice that the NodeManager gave it.
 */
final class RuntimeNoticePatch extends Patch {
  private static final String CLIENT =
      "yarn.api.impl.pb.client.ApplicationMasterProtocolPBClientImpl";

  RuntimeNoticePatch() {
    super(
        Declaration.extra("runtime-notice"),
        new Change(
                CLIENT,
                "finishApplicationMaster(FinishApplicationMasterRequest)",
                TellResourceManager.class)
            .in(ProcessType.CONTAINER)
            .when(CLIENT),
        FailedJobs.beforeFinish(TellJobClient.class));
  }

  /** Every framework's call passes here, and is repeated until the ResourceManager has saved it. */
  static final class TellResourceManager {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) FinishApplicationMasterRequest request) {
      if (request.getFinalApplicationStatus() != FinalApplicationStatus.FAILED) {
        return;
      }
      String notice = Notice.text();
      String before = request.getDiagnostics() == null ? "" : request.getDiagnostics();
      if (notice != null && !before.contains(notice)) {
        boolean endsLine = before.isEmpty() || before.endsWith("\n");
        request.setDiagnostics(before + (endsLine ? "" : "\n") + notice + "\n");
      }
    }
  }

  /** MapReduce's client asks the ApplicationMaster or the history server. */
  static final class TellJobClient {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(0) JobStateInternal state,
        @Advice.FieldValue("diagnostics") List<String> diagnostics) {
      String notice = Notice.text();
      if (state == JobStateInternal.FAILED && notice != null) {
        diagnostics.add(notice);
      }
    }
  }

  static final class Notice {
    private Notice() {}

    static @Nullable String text() {
      String encoded = System.getenv(Names.NOTICE_VARIABLE);
      try {
        return encoded == null ? null : URLDecoder.decode(encoded, "UTF-8");
      } catch (UnsupportedEncodingException | IllegalArgumentException notFromTheNodeManager) {
        return null;
      }
    }
  }
}
