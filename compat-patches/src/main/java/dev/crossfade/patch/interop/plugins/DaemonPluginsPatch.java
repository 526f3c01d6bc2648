package dev.crossfade.patch.interop.plugins;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.agent.Restored;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.File;
import java.io.IOException;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.util.List;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.hdfs.security.token.delegation.DelegationTokenSecretManager;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.FsVolumeSpi;
import org.apache.hadoop.hdfs.server.datanode.fsdataset.VolumeChoosingPolicy;
import org.apache.hadoop.hdfs.server.namenode.HdfsAuditLogger;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3 calls an audit logger, a volume choosing policy or a YARN authorizer through methods
 * that Hadoop 2 did not have. An old one fails each call with {@code AbstractMethodError}, or is
 * silently bypassed if it extends one of Hadoop's. Now its old methods are called, and it can call
 * Hadoop's. A plugin for Hadoop 3 has the new methods, and is not affected.
 */
final class DaemonPluginsPatch extends Patch {
  private static final String DATASET = "hdfs.server.datanode.fsdataset.";
  private static final String POLICY = DATASET + "VolumeChoosingPolicy";
  private static final String VOLUME = DATASET + "FsVolumeSpi";
  private static final String VOLUMES = DATASET + "impl.FsVolumeList";
  private static final String PROVIDER = "yarn.security.YarnAuthorizationProvider";
  private static final String CONFIGURED = "yarn.security.ConfiguredYarnAuthorizer";
  private static final String FAIR = "yarn.server.resourcemanager.scheduler.fair.";
  private static final String SCHEDULER = FAIR + "FairScheduler";
  private static final String QUEUE = FAIR + "FSQueue";

  DaemonPluginsPatch() {
    super(
        Declaration.interop("daemon-plugins").since(ReleaseLine.V3_3),
        in(
            ProcessType.NAME_NODE,
            Change.restoring("hdfs.server.namenode.HdfsAuditLogger", Audit.class)),
        forVolumes(Change.restoring(POLICY, OfPolicy.class)),
        forVolumes(Change.restoring(VOLUME, OfVolume.class)),
        forVolumes(OldMethods.callIn(VOLUMES, POLICY, "chooseVolume(", ChooseVolume.class)),
        forAuthorizers(Change.restoring(PROVIDER, OldAuthorizers.OfProvider.class)),
        // Before the old methods are added, whose calls must stay as they are.
        forAuthorizers(
            OldMethods.callIn(
                CONFIGURED,
                CONFIGURED,
                "checkPermissionInternal(",
                OldAuthorizers.CheckInSubclass.class)),
        forAuthorizers(
            new Change(
                CONFIGURED,
                "setPermission(List,UserGroupInformation)",
                OldAuthorizers.SetInSubclass.class)),
        forAuthorizers(
            Change.restoring(CONFIGURED, OldAuthorizers.OfConfigured.class)
                .assuming(CONFIGURED, "allAcls")),
        forAuthorizers(Change.adding(FAIR + "CrossfadeAcls", "interop.plugins.FairSchedulerAcls")),
        inFairScheduler(SCHEDULER),
        inFairScheduler(QUEUE));
  }

  private static Change inFairScheduler(String type) {
    return forAuthorizers(
        OldMethods.callIn(type, PROVIDER, "getInstance(", OldAuthorizers.InFairScheduler.class));
  }

  private static Change forVolumes(Change change) {
    return in(ProcessType.DATA_NODE, change, POLICY, VOLUME, VOLUMES);
  }

  private static Change forAuthorizers(Change change) {
    return in(ProcessType.RESOURCE_MANAGER, change, PROVIDER, CONFIGURED, SCHEDULER, QUEUE);
  }

  /** The changes for one kind of plugin are of no use without each other. */
  private static Change in(ProcessType daemon, Change change, String... changedTypes) {
    for (String type : changedTypes) {
      change.when(type);
    }
    return change.in(daemon).when(OldJobs.HADOOP_3);
  }

  static final class Audit {
    @Restored.Instance
    static void logAuditEvent(
        HdfsAuditLogger logger,
        boolean succeeded,
        String userName,
        InetAddress address,
        String command,
        String source,
        String target,
        FileStatus status,
        CallerContext context,
        UserGroupInformation user,
        DelegationTokenSecretManager tokens) {
      logger.logAuditEvent(
          succeeded, userName, address, command, source, target, status, user, tokens);
    }
  }

  static final class ChooseVolume {
    static @Nullable FsVolumeSpi chooseVolume(
        VolumeChoosingPolicy<FsVolumeSpi> policy,
        List<FsVolumeSpi> volumes,
        long replicaSize,
        String storageId)
        throws Throwable {
      Method old = OldMethods.of(policy, "chooseVolume", List.class, long.class);
      Method current = OldMethods.of(policy, "chooseVolume", List.class, long.class, String.class);
      return OldMethods.isBypassed(old, current)
          ? (FsVolumeSpi) OldMethods.call(old, policy, volumes, replicaSize)
          : policy.chooseVolume(volumes, replicaSize, storageId);
    }
  }

  /** What an old policy calls in one of Hadoop's, which it extends or wraps. */
  static final class OfPolicy {
    @Restored.Instance
    static FsVolumeSpi chooseVolume(
        VolumeChoosingPolicy<FsVolumeSpi> policy, List<FsVolumeSpi> volumes, long replicaSize)
        throws IOException {
      return policy.chooseVolume(volumes, replicaSize, null);
    }
  }

  /** How an old policy tells the disks apart. */
  static final class OfVolume {
    @Restored.Instance
    static String getBasePath(FsVolumeSpi volume) {
      return new File(volume.getBaseURI().getPath()).getPath();
    }
  }
}
