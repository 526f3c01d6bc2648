package dev.crossfade.patch.interop.rpc;

import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.EnumFallback;
import dev.crossfade.selector.runtime.ReleaseLine;

/**
 * Hadoop 2.7 reads a state that it does not know as null. Its ApplicationMasters then lose a
 * heartbeat's answer, as when a node shuts down or is decommissioned gracefully (YARN-41,
 * YARN-3225). Now it gets the nearest state that it knows, of nodes, queues, applications and
 * NameNodes.
 */
final class NewStatesPatch extends Patch {
  private static final String NODE = "yarn.proto.YarnProtos$NodeReportProto";
  private static final String QUEUE = "yarn.proto.YarnProtos$QueueInfoProto";
  private static final String APPLICATION = "yarn.proto.YarnProtos$ApplicationReportProto";
  private static final String HA = "ha.proto.HAServiceProtocolProtos$GetServiceStatusResponseProto";

  NewStatesPatch() {
    super(
        Declaration.interop("new-states").since(ReleaseLine.V3_3).upstream("YARN-41", "YARN-3225"),
        EnumFallback.writing(NODE).in(ProcessType.RESOURCE_MANAGER),
        EnumFallback.sizing(NODE).in(ProcessType.RESOURCE_MANAGER),
        EnumFallback.writing(QUEUE).in(ProcessType.RESOURCE_MANAGER),
        EnumFallback.sizing(QUEUE).in(ProcessType.RESOURCE_MANAGER),
        EnumFallback.writing(APPLICATION).in(ProcessType.RESOURCE_MANAGER),
        EnumFallback.sizing(APPLICATION).in(ProcessType.RESOURCE_MANAGER),
        EnumFallback.writing(HA).in(ProcessType.NAME_NODE),
        EnumFallback.sizing(HA).in(ProcessType.NAME_NODE));
  }
}
