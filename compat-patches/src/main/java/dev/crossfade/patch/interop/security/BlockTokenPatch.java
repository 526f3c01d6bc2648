package dev.crossfade.patch.interop.security;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.patch.common.OldRelease;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.util.EnumSet;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.StorageType;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenIdentifier.AccessMode;
import org.apache.hadoop.hdfs.security.token.block.BlockTokenSecretManager;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.hdfs.server.namenode.Namesystem;
import org.apache.hadoop.hdfs.server.protocol.DatanodeRegistration;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3 adds the block's storages to a token. A 2.7 DataNode checks the signature without them,
 * and so refuses every token (HDFS-14509); 2.10 takes them for a SASL setting (HDFS-16644). Until
 * the commit, the NameNode, DataNodes and the Balancer issue tokens as Hadoop 2 does, which every
 * version accepts. No check of a token changes.
 */
final class BlockTokenPatch extends Patch {
  private static final String IDENTIFIER = "hdfs.security.token.block.BlockTokenIdentifier";
  private static final String BLOCKS = "hdfs.server.blockmanagement.BlockManager";
  private static final String BALANCER = "hdfs.server.balancer.KeyManager";
  private static final String STORAGES = "StorageType[],String[]";

  /** Given as the only storage id, it asks for Hadoop 2's form. No token ever holds it. */
  private static final String OLD_FORM = "crossfade:hadoop2";

  BlockTokenPatch() {
    super(
        Declaration.interop("block-token").since(ReleaseLine.V3_3).upstream("HDFS-14509"),
        change(
                IDENTIFIER,
                "<init>(String,String,long,EnumSet," + STORAGES + ",boolean)",
                LeaveOutStorages.class)
            .in(ProcessType.NAME_NODE, ProcessType.DATA_NODE),
        change(BLOCKS, "<init>(Namesystem,boolean,Configuration)", NameNodeStarts.class)
            .in(ProcessType.NAME_NODE),
        change(BLOCKS, "registerDatanode(DatanodeRegistration)", DataNodeJoins.class)
            .in(ProcessType.NAME_NODE),
        change(BLOCKS, "setBlockToken(LocatedBlock,AccessMode)", NameNodeIssues.class)
            .in(ProcessType.NAME_NODE),
        change(
                "hdfs.server.datanode.DataNode",
                "getBlockAccessToken(ExtendedBlock,EnumSet," + STORAGES + ")",
                DataNodeIssues.class)
            .in(ProcessType.DATA_NODE),
        change(
                BALANCER,
                "<init>(String,NamenodeProtocol,boolean,Configuration)",
                BalancerStarts.class)
            .in(ProcessType.CLIENT),
        change(BALANCER, "getAccessToken(ExtendedBlock," + STORAGES + ")", BalancerIssues.class)
            .in(ProcessType.CLIENT));
  }

  private static Change change(String type, String method, Class<?> advice) {
    return new Change(type, method, advice).when(BLOCKS).when(IDENTIFIER, "storageIds");
  }

  static final class LeaveOutStorages {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue(value = "storageTypes", readOnly = false) StorageType @Nullable [] types,
        @Advice.FieldValue(value = "storageIds", readOnly = false) String @Nullable [] ids,
        @Advice.FieldValue(value = "useProto", readOnly = false) boolean protobuf) {
      if (ids != null && ids.length == 1 && OLD_FORM.equals(ids[0])) {
        // Hadoop writes a length for an empty array, and nothing for null.
        types = null;
        ids = null;
        protobuf = false;
      }
    }
  }

  static final class NameNodeStarts {
    static boolean formatsAreOld;

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(2) Configuration conf) {
      formatsAreOld = Formats.areOld(conf);
    }
  }

  static final class DataNodeJoins {
    static boolean sawHadoop2;

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) DatanodeRegistration node) {
      if (String.valueOf(node.getSoftwareVersion()).startsWith("2.")) {
        sawHadoop2 = true;
      }
    }
  }

  static final class NameNodeIssues {

    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.FieldValue("namesystem") Namesystem namesystem,
        @Advice.FieldValue("blockTokenSecretManager") @Nullable BlockTokenSecretManager secrets,
        @Advice.Argument(0) LocatedBlock block,
        @Advice.Argument(1) AccessMode mode)
        throws IOException {
      if (secrets == null || block.isStriped() || !mayMeetHadoop2(namesystem)) {
        return false;
      }
      String user = NameNode.getRemoteUser().getShortUserName();
      block.setBlockToken(
          secrets.generateToken(
              user, block.getBlock(), EnumSet.of(mode), null, new String[] {OLD_FORM}));
      return true;
    }

    /** A cluster that was on Hadoop 3 already keeps tokens that tie a client to its storages. */
    static boolean mayMeetHadoop2(Namesystem namesystem) {
      return NameNodeStarts.formatsAreOld
          && (DataNodeJoins.sawHadoop2
              || ((FSNamesystem) namesystem).getFSImage().getStorage().getLayoutVersion()
                  == OldRelease.NAME_NODE_LAYOUT);
    }
  }

  /** A DataNode and the Balancer hold the keys, so storages in their own tokens restrain no one. */
  static final class DataNodeIssues {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This DataNode node, @Advice.Argument(value = 3, readOnly = false) String[] ids) {
      if (Formats.areOld(node.getConf())) {
        ids = new String[] {OLD_FORM};
      }
    }
  }

  static final class BalancerStarts {
    static boolean formatsAreOld;

    @Advice.OnMethodExit
    static void exit(@Advice.Argument(3) Configuration conf) {
      formatsAreOld = Formats.areOld(conf);
    }
  }

  static final class BalancerIssues {
    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(value = 2, readOnly = false) String[] ids) {
      if (BalancerStarts.formatsAreOld) {
        ids = new String[] {OLD_FORM};
      }
    }
  }
}
