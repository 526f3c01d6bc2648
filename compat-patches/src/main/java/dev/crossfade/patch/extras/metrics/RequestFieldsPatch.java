package dev.crossfade.patch.extras.metrics;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.dao.ExecutionTypeRequestInfo;
import org.apache.hadoop.yarn.server.resourcemanager.webapp.dao.ResourceInfo;

/**
 * In the ResourceManager's REST replies, an application's resource requests have lost {@code
 * capability.virtualCores} of 2.7 and {@code enforceExecutionType} of 2.10. Both now stand beside
 * the fields that have replaced them.
 */
final class RequestFieldsPatch extends Patch {
  private static final String DAO = "yarn.server.resourcemanager.webapp.dao.";
  private static final String RESOURCE = DAO + "ResourceInfo";
  private static final String REQUEST = DAO + "ResourceRequestInfo";

  RequestFieldsPatch() {
    super(
        Declaration.extra("request-fields").since(ReleaseLine.V3_3),
        onHadoop3(Change.adding(DAO + "CrossfadeResource", "extras.metrics.OldResourceFields")),
        onHadoop3(Change.adding(DAO + "CrossfadeRequest", "extras.metrics.OldRequestFields")),
        onHadoop3(new Change(REQUEST, "<init>(ResourceRequest)", Fill.class)),
        onHadoop3(new Change(REQUEST, "<init>(SchedulingRequest)", Fill.class)),
        onHadoop3(Change.extending(RESOURCE, DAO + "CrossfadeResource")),
        onHadoop3(Change.extending(REQUEST, DAO + "CrossfadeRequest")));
  }

  private static Change onHadoop3(Change change) {
    return change
        .in(ProcessType.RESOURCE_MANAGER)
        .when(OldJobs.HADOOP_3)
        .when(REQUEST)
        .when(RESOURCE);
  }

  static final class Fill {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This Object request,
        @Advice.FieldValue("capability") ResourceInfo capability,
        @Advice.FieldValue("executionTypeRequest") ExecutionTypeRequestInfo type) {
      ((OldResourceFields) (Object) capability).virtualCores = capability.getvCores();
      ((OldRequestFields) request).enforceExecutionType =
          type != null && type.getEnforceExecutionType();
    }
  }
}
