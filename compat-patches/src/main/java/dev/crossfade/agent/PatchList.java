package dev.crossfade.agent;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.List;

/**
 * Registers every patch, by its class name below {@code dev.crossfade.patch}. Names keep the engine
 * from depending on the patches, and let a patch lie in a module that is built later. A
 * ServiceLoader would do the same, but would search every jar of the class path in every JVM.
 */
final class PatchList {
  static final String PACKAGE = "dev.crossfade.patch.";

  /** The module hive-shim-fix, which is not on the class path while other modules are built. */
  private static final String HIVE = "interop.hive.";

  private static final String[] CLASSES = {
    "formats.datanode.DataNodeLayoutPatch",
    "formats.datanode.ReplicaCachePatch",
    "formats.namenode.ConcatPatch",
    "formats.namenode.DiffOrderPatch",
    "formats.namenode.DirectoryMovesPatch",
    "formats.namenode.EditsPatch",
    "formats.namenode.FsimagePatch",
    "formats.namenode.NameNodeLayoutPatch",
    "formats.namenode.NameNodeRepairPatch",
    "formats.namenode.NewEnumsPatch",
    "formats.namenode.OverwritePatch",
    "formats.namenode.RenamedDeletePatch",
    "formats.namenode.ReservedPathsPatch",
    "formats.namenode.SnapshotBlocksPatch",
    "formats.yarn.NmStatePatch",
    "formats.yarn.RmStatePatch",
    "interop.conf.TimeUnitsPatch",
    "interop.container.TaskVariablesPatch",
    "interop.container.UnpackPatch",
    "interop.datanode.BlockReportPatch",
    "interop.distcp.DistCpPatch",
    "interop.hdfs.AclPatch",
    "interop.hdfs.BelowAFilePatch",
    "interop.hdfs.ContentSummaryPatch",
    "interop.hdfs.ErasureCodingPatch",
    "interop.hdfs.InotifyPatch",
    "interop.hftp.HftpPatch",
    "interop.hftp.HftpSchemePatch",
    "interop.hive.HiveDefaultsPatch",
    "interop.hive.HiveLibrariesPatch",
    "interop.hive.HiveQueuePatch",
    "interop.hive.HiveShimsPatch",
    "interop.hive.HiveVersionPatch",
    "interop.jobs.CodecChecksPatch",
    "interop.jobs.FileStatusPatch",
    "interop.jobs.HelperMethodsPatch",
    "interop.jobs.UnsupportedAppendPatch",
    "interop.linkage.BundledHdfsPatch",
    "interop.linkage.DistCpOptionsPatch",
    "interop.linkage.FileMethodsPatch",
    "interop.linkage.JobMethodsPatch",
    "interop.linkage.Log4jApiPatch",
    "interop.linkage.LogFieldsPatch",
    "interop.linkage.RemovedClassesPatch",
    "interop.linkage.YarnMethodsPatch",
    "interop.logs.LogAliasPatch",
    "interop.logs.LogLayoutPatch",
    "interop.logs.LogRetentionPatch",
    "interop.mapreduce.AddOpensPatch",
    "interop.mapreduce.HistoryFormatPatch",
    "interop.mapreduce.JobDefaultsPatch",
    "interop.mapreduce.LibJarsPatch",
    "interop.mapreduce.UberJobPatch",
    "interop.mapreduce.UmbilicalPatch",
    "interop.plugins.CommonPluginsPatch",
    "interop.plugins.DaemonPluginsPatch",
    "interop.plugins.MetricsPluginsPatch",
    "interop.restart.NmSupervisedPatch",
    "interop.rpc.NewStatesPatch",
    "interop.rpc.RpcEnginePatch",
    "interop.scheduler.CapacitySchedulerPatch",
    "interop.scheduler.FairSchedulerPatch",
    "interop.scheduler.RecoveredQueuePatch",
    "interop.security.BlockTokenPatch",
    "interop.security.SaslQopPatch",
    "interop.shell.ShellOutputPatch",
    "interop.storage.StorageStatusPatch",
    "interop.yarn.JobWebServerPatch",
    "interop.yarn.NodeListPatch",
    "interop.yarn.QueueNamesPatch",
    "extras.clients.AuditVersionPatch",
    "extras.clients.ClientVersionPatch",
    "extras.datanode.DataNodeTrashPatch",
    "extras.datanode.FailedDiskPatch",
    "extras.diagnostics.RuntimeNoticePatch",
    "extras.diagnostics.TaskFailurePatch",
    "extras.metrics.HistoryListsPatch",
    "extras.metrics.LogCountersPatch",
    "extras.metrics.MetricNamesPatch",
    "extras.metrics.RequestFieldsPatch",
    "extras.namenode.CreatedListPatch",
    "extras.namenode.SnapshotDeletePatch",
    "extras.replicas.LastReplicasPatch",
    "extras.restart.NmQueuedPatch",
    "extras.restart.NmReacquirePatch",
    "extras.restart.NmResyncPatch",
    "extras.restart.NmStartRequestPatch",
    "extras.restart.StartRetryPatch",
    "extras.security.GroupCheckPatch",
    "extras.start.DefaultFilesPatch",
    "extras.start.JobXmlPatch",
    "extras.storage.StorageMarkerPatch",
    "extras.workflow.ParentApplicationPatch",
  };

  private PatchList() {}

  static List<Patch> load() {
    List<Patch> patches = new ArrayList<>();
    for (String name : CLASSES) {
      try {
        Constructor<?> constructor = Class.forName(PACKAGE + name).getDeclaredConstructor();
        constructor.setAccessible(true);
        patches.add((Patch) constructor.newInstance());
      } catch (ReflectiveOperationException e) {
        if (!(e instanceof ClassNotFoundException && name.startsWith(HIVE))) {
          throw new IllegalStateException("Crossfade cannot load its patch " + name, e);
        }
      }
    }
    return patches;
  }
}
