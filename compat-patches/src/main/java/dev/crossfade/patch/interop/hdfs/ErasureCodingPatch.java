package dev.crossfade.patch.interop.hdfs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.GetBlockLocationsRequestProto;
import org.apache.hadoop.hdfs.protocol.proto.ClientNamenodeProtocolProtos.GetBlockLocationsResponseProto;
import org.apache.hadoop.io.EnumSetWritable;
import org.jspecify.annotations.Nullable;

/**
 * A Hadoop 2 client takes a striped block group for a plain block. It reports a missing block, a
 * positioned read gives it wrong bytes, and what it writes into an erasure-coded directory is
 * corrupt. Now its reads fail with the cause and the remedy, and the files that it creates are
 * replicated.
 */
final class ErasureCodingPatch extends Patch {
  private static final String STRIPED = "hdfs.protocol.LocatedStripedBlock";

  ErasureCodingPatch() {
    super(
        Declaration.interop("erasure-coding").since(ReleaseLine.V3_3),
        new Change(
                "hdfs.protocolPB.ClientNamenodeProtocolServerSideTranslatorPB",
                "getBlockLocations(RpcController,GetBlockLocationsRequestProto)",
                Read.class)
            .in(ProcessType.NAME_NODE)
            .when(STRIPED),
        new Change(
                "hdfs.server.namenode.NameNodeRpcServer",
                "create(String,FsPermission,String,EnumSetWritable,boolean,short,long,"
                    + "CryptoProtocolVersion[],String,String)",
                Create.class)
            .in(ProcessType.NAME_NODE)
            .when(STRIPED));
  }

  static final class Read {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(1) GetBlockLocationsRequestProto request,
        @Advice.Return(readOnly = false) GetBlockLocationsResponseProto response) {
      if (response.getLocations().hasEcPolicy()) {
        response =
            GetBlockLocationsResponseProto.newBuilder()
                .setLocations(StripedNotice.addTo(response.getLocations(), request.getLength()))
                .build();
      }
    }
  }

  static final class Create {
    /** Only Hadoop 3 clients send the permission from before their umask. */
    @Advice.OnMethodEnter
    static void enter(
        @Advice.Argument(1) FsPermission permission,
        @Advice.Argument(3) EnumSetWritable<CreateFlag> flags,
        @Advice.Argument(8) @Nullable String policy) {
      if (permission.getUnmasked() == null && (policy == null || policy.isEmpty())) {
        flags.add(CreateFlag.SHOULD_REPLICATE);
      }
    }
  }
}
