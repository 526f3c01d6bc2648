package dev.crossfade.patch.interop.hdfs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.EnumFallback;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.StorageTypeProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.StorageTypeQuotaInfoProto;
import org.apache.hadoop.hdfs.protocol.proto.HdfsProtos.StorageTypeQuotaInfosProto;

/**
 * A summary under a storage policy lists every storage type, and a Hadoop 2 client cannot parse
 * those that it does not know (HDFS-15660). Now it takes them for DISK, and as they come first, the
 * real DISK entry replaces them. Hadoop 3 clients read what they did before.
 */
final class ContentSummaryPatch extends Patch {
  private static final String TYPES = "fs.StorageType";
  private static final String ENTRY = "hdfs.protocol.proto.HdfsProtos$StorageTypeQuotaInfoProto";

  ContentSummaryPatch() {
    super(
        Declaration.interop("content-summary").since(ReleaseLine.V3_3).upstream("HDFS-15660"),
        new Change("hdfs.protocolPB.PBHelperClient", "getBuilder(QuotaUsage)", NewTypesFirst.class)
            .in(ProcessType.NAME_NODE)
            .when(TYPES, "PROVIDED"),
        EnumFallback.writing(ENTRY).in(ProcessType.NAME_NODE).when(TYPES, "PROVIDED"),
        EnumFallback.sizing(ENTRY).in(ProcessType.NAME_NODE).when(TYPES, "PROVIDED"));
  }

  static final class NewTypesFirst {
    @Advice.OnMethodExit
    static void exit(@Advice.Return StorageTypeQuotaInfosProto.Builder types) {
      for (int i = 0; i < types.getTypeQuotaInfoCount(); i++) {
        StorageTypeQuotaInfoProto entry = types.getTypeQuotaInfo(i);
        if (entry.getType().getNumber() > StorageTypeProto.RAM_DISK_VALUE) {
          types.removeTypeQuotaInfo(i).addTypeQuotaInfo(0, entry);
        }
      }
    }
  }
}
