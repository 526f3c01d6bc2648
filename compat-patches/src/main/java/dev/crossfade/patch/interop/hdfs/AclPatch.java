package dev.crossfade.patch.interop.hdfs;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.proto.AclProtos.FsPermissionProto;

/**
 * A Hadoop 2 client learns of ACLs and encryption from two bits in a file's permission, and Hadoop
 * 3 no longer sends them (HDFS-6984). The client then hides ACL entries, and drops them in copies.
 * This sends the bits again. Hadoop 3 clients ignore them, and read the status's flags.
 */
final class AclPatch extends Patch {
  private static final String CONVERTER = "hdfs.protocolPB.PBHelperClient";

  AclPatch() {
    super(
        Declaration.interop("acl").since(ReleaseLine.V3_3).upstream("HDFS-6984"),
        new Change(CONVERTER, "convert(FsPermission)", RestoreBits.class)
            .in(ProcessType.NAME_NODE)
            .when("hdfs.protocol.LocatedStripedBlock")
            .unless(CONVERTER, "toExtendedShort"));
  }

  static final class RestoreBits {
    private static final int ACL = 1 << 12;
    private static final int ENCRYPTED = 1 << 13;

    @Advice.OnMethodExit
    @SuppressWarnings("deprecation") // A status's permission still mirrors its flags.
    static void exit(
        @Advice.Argument(0) FsPermission permission,
        @Advice.Return(readOnly = false) FsPermissionProto sent) {
      int bits =
          (permission.getAclBit() ? ACL : 0) | (permission.getEncryptedBit() ? ENCRYPTED : 0);
      if (bits != 0) {
        sent = FsPermissionProto.newBuilder().setPerm(sent.getPerm() | bits).build();
      }
    }
  }
}
