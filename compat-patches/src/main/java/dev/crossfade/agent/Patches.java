package dev.crossfade.agent;

import dev.crossfade.patch.clients.ClientPatches;
import dev.crossfade.patch.conf.TimeUnitsPatch;
import dev.crossfade.patch.datanode.BlockReportPatch;
import dev.crossfade.patch.datanode.DatanodeLayoutPatch;
import dev.crossfade.patch.datanode.DatanodeTrashPatch;
import dev.crossfade.patch.datanode.FailedDiskPatch;
import dev.crossfade.patch.datanode.ReplicaCachePatch;
import dev.crossfade.patch.distcp.DistCpPatch;
import dev.crossfade.patch.hdfs.AclPatch;
import dev.crossfade.patch.hdfs.BelowAFilePatch;
import dev.crossfade.patch.hdfs.ContentSummaryPatch;
import dev.crossfade.patch.hdfs.ErasureCodingPatch;
import dev.crossfade.patch.hdfs.InotifyPatch;
import dev.crossfade.patch.linkage.LinkagePatches;
import dev.crossfade.patch.logs.LogAliasPatch;
import dev.crossfade.patch.logs.LogLayoutPatch;
import dev.crossfade.patch.logs.LogRetentionPatch;
import dev.crossfade.patch.mapreduce.AddOpensPatch;
import dev.crossfade.patch.mapreduce.HistoryFormatPatch;
import dev.crossfade.patch.mapreduce.JobDefaultsPatch;
import dev.crossfade.patch.mapreduce.LibJarsPatch;
import dev.crossfade.patch.mapreduce.UberJobPatch;
import dev.crossfade.patch.mapreduce.UmbilicalPatch;
import dev.crossfade.patch.namenode.EditsPatch;
import dev.crossfade.patch.namenode.FsimagePatch;
import dev.crossfade.patch.namenode.NameNodeLayoutPatch;
import dev.crossfade.patch.namenode.NewEnumsPatch;
import dev.crossfade.patch.namenode.SnapshotBlocksPatch;
import dev.crossfade.patch.namenode.SnapshotDeletePatch;
import dev.crossfade.patch.rpc.NewStatesPatch;
import dev.crossfade.patch.rpc.RpcEnginePatch;
import dev.crossfade.patch.security.BlockTokenPatch;
import dev.crossfade.patch.security.GroupCheckPatch;
import dev.crossfade.patch.security.SaslQopPatch;
import dev.crossfade.patch.start.DefaultFilesPatch;
import dev.crossfade.patch.start.JobXmlPatch;
import dev.crossfade.patch.yarn.JobWebServerPatch;
import dev.crossfade.patch.yarn.NmReacquirePatch;
import dev.crossfade.patch.yarn.NmResyncPatch;
import dev.crossfade.patch.yarn.NmStatePatch;
import dev.crossfade.patch.yarn.NmSupervisedPatch;
import dev.crossfade.patch.yarn.NodeListPatch;
import dev.crossfade.patch.yarn.RmStatePatch;
import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Every patch. */
public final class Patches {
  public static final List<Patch> ALL =
      join(
          LinkagePatches.ALL,
          ClientPatches.ALL,
          ofModule("dev.crossfade.hive.HivePatches"),
          Arrays.asList(
              new AclPatch(),
              new AddOpensPatch(),
              new BelowAFilePatch(),
              new BlockReportPatch(),
              new BlockTokenPatch(),
              new ContentSummaryPatch(),
              new DatanodeLayoutPatch(),
              new DatanodeTrashPatch(),
              new DefaultFilesPatch(),
              new DistCpPatch(),
              new EditsPatch(),
              new ErasureCodingPatch(),
              new FailedDiskPatch(),
              new FsimagePatch(),
              new GroupCheckPatch(),
              new HistoryFormatPatch(),
              new InotifyPatch(),
              new JobDefaultsPatch(),
              new JobWebServerPatch(),
              new JobXmlPatch(),
              new LibJarsPatch(),
              new LogAliasPatch(),
              new LogLayoutPatch(),
              new LogRetentionPatch(),
              new NameNodeLayoutPatch(),
              new NewEnumsPatch(),
              new NewStatesPatch(),
              new NmReacquirePatch(),
              new NmResyncPatch(),
              new NmStatePatch(),
              new NmSupervisedPatch(),
              new NodeListPatch(),
              new ReplicaCachePatch(),
              new RmStatePatch(),
              new RpcEnginePatch(),
              new SaslQopPatch(),
              new SnapshotBlocksPatch(),
              new SnapshotDeletePatch(),
              new TimeUnitsPatch(),
              new UberJobPatch(),
              new UmbilicalPatch()));

  private Patches() {}

  /**
   * The patches of a module that is built after this one. It goes by name, as a ServiceLoader would
   * open every jar of the class path.
   */
  @SuppressWarnings("unchecked")
  private static List<Patch> ofModule(String list) {
    try {
      return (List<Patch>) Class.forName(list).getField("ALL").get(null);
    } catch (ClassNotFoundException notInThisBuild) {
      return Collections.emptyList();
    } catch (ReflectiveOperationException e) {
      throw new PatchException("cannot read the patches of " + list + ": " + e);
    }
  }

  @SafeVarargs
  private static List<Patch> join(List<Patch>... areas) {
    List<Patch> all = new ArrayList<>();
    for (List<Patch> area : areas) {
      all.addAll(area);
    }
    return Collections.unmodifiableList(all);
  }

  /** The classes that some patch may change. */
  static Set<String> changedTypes() {
    Set<String> types = new HashSet<>();
    for (Patch patch : ALL) {
      for (Change change : patch.changes()) {
        types.add(change.type);
      }
    }
    return types;
  }

  /**
   * Reads ids between commas or spaces, or plus signs, as MapReduce's settings for variables split
   * at commas.
   *
   * @throws PatchException if one is unknown
   */
  public static Set<String> idsIn(String list) {
    Set<String> known = new TreeSet<>();
    for (Patch patch : ALL) {
      known.add(patch.id());
    }
    Set<String> ids = new TreeSet<>(Arrays.asList(list.split("[,+\\s\\h]+", -1)));
    ids.remove("");
    for (String id : ids) {
      if (!known.contains(id)) {
        throw new PatchException(
            Printable.quote(id) + " is not a patch. The patches are " + String.join(", ", known));
      }
    }
    return ids;
  }
}
