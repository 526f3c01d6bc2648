package dev.crossfade.patch.formats.namenode;

import static dev.crossfade.patch.formats.namenode.NameNodeChanges.NAMESYSTEM;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.request;
import static dev.crossfade.patch.formats.namenode.NameNodeChanges.storage;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.Formats;
import java.io.IOException;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.protocol.proto.HdfsServerProtos.NamespaceInfoProto;
import org.apache.hadoop.hdfs.server.common.HdfsServerConstants.StartupOption;
import org.apache.hadoop.hdfs.server.namenode.FSImage;
import org.apache.hadoop.hdfs.server.namenode.FSNamesystem;
import org.apache.hadoop.hdfs.server.namenode.NNStorage;
import org.apache.hadoop.hdfs.server.namenode.NameNodeRpcServer;
import org.apache.hadoop.hdfs.server.protocol.NamespaceInfo;

/**
 * Hadoop 3 writes Hadoop 2's layout version only during a rolling upgrade. Finalizing, which frees
 * the DataNodes' trash, also rules out a downgrade. Now a NameNode that finds that version keeps
 * it, in edits, images and VERSION files, until {@code crossfade.formats} is {@code hadoop3}. Only
 * {@link NameNodeRepairPatch} returns to it from a newer one.
 */
final class NameNodeLayoutPatch extends Patch {
  static final String APPLY_EDIT = "applyEditLogOp(FSEditLogOp,FSDirectory,StartupOption,int,long)";

  private static final String BOOTSTRAP = "ha.BootstrapStandby";

  /** Hadoop 3.4 gives the methods of a bootstrap one more parameter. */
  private static final String SINCE_3_4 = "NVDIMM_SUPPORT";

  NameNodeLayoutPatch() {
    super(
        Declaration.format("namenode-layout")
            .dependsOn("fsimage", "edits", "snapshot-blocks", "new-enums", "namenode-repair"),
        request(
            "FSImage",
            "recoverTransitionRead(StartupOption,FSNamesystem,MetaRecoveryContext)",
            Start.class),
        storage(NAMESYSTEM, "<init>(Configuration,FSImage,boolean)", Configure.class),
        storage(NAMESYSTEM, "getEffectiveLayoutVersion()", Keep.class),
        storage("FSImage", "updateStorageVersion()", KeepInVersionFiles.class),
        storage("FSEditLogLoader", APPLY_EDIT, FollowEdits.class),
        storage(
            "FSImageFormatProtobuf$Loader",
            "loadErasureCodingSection(InputStream)",
            FollowImage.class),
        request("NameNodeRpcServer", "rollingUpgrade(RollingUpgradeAction)", Commit.class),
        request(NAMESYSTEM, "unprotectedGetNamespaceInfo()", Announce.class),
        request("NNStorage", "getNamespaceInfo()", AnnounceToJournals.class),
        new Change("hdfs.protocolPB.PBHelper", "convert(NamespaceInfoProto)", ReceiveLayout.class)
            .in(ProcessType.NAME_NODE, ProcessType.DATA_NODE)
            .when(NameNodeChanges.FEATURES, "ERASURE_CODING"),
        request(BOOTSTRAP, "checkLayoutVersion(NamespaceInfo)", Accept.class)
            .unless(NameNodeChanges.FEATURES, SINCE_3_4),
        request(BOOTSTRAP, "checkLayoutVersion(NamespaceInfo,boolean)", Accept.class)
            .when(NameNodeChanges.FEATURES, SINCE_3_4),
        request("NNStorage", "format(NamespaceInfo)", Format.class)
            .unless(NameNodeChanges.FEATURES, SINCE_3_4),
        request("NNStorage", "format(NamespaceInfo,boolean)", Format.class)
            .when(NameNodeChanges.FEATURES, SINCE_3_4));
  }

  static final class Start {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.This FSImage image,
        @Advice.FieldValue("conf") Configuration conf,
        @Advice.Argument(value = 0, readOnly = false) StartupOption option)
        throws IOException {
      if (Formats.areOld(conf) && LegacyStorage.isFoundIn(image.getStorage())) {
        option = LegacyStorage.startupOptionFor(option, conf);
      }
    }
  }

  static final class Configure {
    static boolean formatsAreOld;

    @Advice.OnMethodEnter
    static void enter(@Advice.Argument(0) Configuration conf) {
      formatsAreOld = Formats.areOld(conf);
    }
  }

  static final class Keep {
    @Advice.OnMethodExit
    static void exit(
        @Advice.This FSNamesystem namesystem, @Advice.Return(readOnly = false) int layout) {
      if (Configure.formatsAreOld
          && namesystem.getFSImage().getLayoutVersion() == LegacyLayout.VERSION) {
        layout = LegacyLayout.VERSION;
      }
    }
  }

  static final class KeepInVersionFiles {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This FSImage image, @Advice.FieldValue("conf") Configuration conf)
        throws IOException {
      boolean keep = image.getLayoutVersion() == LegacyLayout.VERSION && Formats.areOld(conf);
      if (keep) {
        LegacyStorage.writeVersionFiles(image.getStorage());
      }
      return keep;
    }
  }

  static final class FollowEdits {
    @Advice.OnMethodEnter
    static void enter(
        @Advice.FieldValue("fsNamesys") FSNamesystem namesystem, @Advice.Argument(3) int layout)
        throws IOException {
      if (layout < LegacyLayout.VERSION) {
        LegacyStorage.leaveLegacyLayout(namesystem);
      }
    }
  }

  /** Only newer images have this section. */
  static final class FollowImage {
    @Advice.OnMethodEnter
    static void enter(@Advice.FieldValue("fsn") FSNamesystem namesystem) throws IOException {
      LegacyStorage.leaveLegacyLayout(namesystem);
    }
  }

  /**
   * Without HA, Hadoop finalizes and goes on writing the open segment in its old layout. That has
   * no field for erasure coding, so new striped files would be lost at the next start.
   */
  static final class Commit {
    @Advice.OnMethodEnter
    static boolean enter(@Advice.FieldValue("namesystem") FSNamesystem namesystem) {
      return LegacyLayout.isWrittenBy(namesystem);
    }

    @Advice.OnMethodExit
    static void exit(
        @Advice.This NameNodeRpcServer server,
        @Advice.FieldValue("namesystem") FSNamesystem namesystem,
        @Advice.Enter boolean wasOld)
        throws IOException {
      if (wasOld && !LegacyLayout.isWrittenBy(namesystem) && !namesystem.isHaEnabled()) {
        server.rollEditLog();
      }
    }
  }

  /** Hadoop 3.3 names its software's layout. New standbys and DataNodes need the storage's. */
  static final class Announce {
    @Advice.OnMethodExit
    static void exit(@Advice.This FSNamesystem namesystem, @Advice.Return NamespaceInfo info) {
      LegacyStorage.copyLegacyLayout(namesystem.getFSImage().getLayoutVersion(), info);
    }
  }

  static final class AnnounceToJournals {
    @Advice.OnMethodExit
    static void exit(@Advice.This NNStorage storage, @Advice.Return NamespaceInfo info) {
      LegacyStorage.copyLegacyLayout(storage.getLayoutVersion(), info);
    }
  }

  static final class ReceiveLayout {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) NamespaceInfoProto sent, @Advice.Return NamespaceInfo info) {
      LegacyStorage.copyLegacyLayout(sent.getStorageInfo().getLayoutVersion(), info);
    }
  }

  static final class Accept {
    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) NamespaceInfo info, @Advice.Return(readOnly = false) boolean accepted) {
      accepted |= info.layoutVersion == LegacyLayout.VERSION;
    }
  }

  /** A standby with a newer layout than its partner's would commit at its first failover. */
  static final class Format {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(@Advice.This NNStorage storage, @Advice.Argument(0) NamespaceInfo info)
        throws IOException {
      boolean old = info.layoutVersion == LegacyLayout.VERSION;
      if (old) {
        LegacyStorage.format(storage, info);
      }
      return old;
    }
  }
}
