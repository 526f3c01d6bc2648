package dev.crossfade.agent;

import dev.crossfade.patch.clients.ClientPatches;
import dev.crossfade.patch.conf.ConfigurationPatches;
import dev.crossfade.patch.datanode.DataNodePatches;
import dev.crossfade.patch.distcp.DistCpPatches;
import dev.crossfade.patch.hdfs.HdfsClientPatches;
import dev.crossfade.patch.linkage.LinkagePatches;
import dev.crossfade.patch.logs.LogPatches;
import dev.crossfade.patch.mapreduce.MapReducePatches;
import dev.crossfade.patch.namenode.NameNodePatches;
import dev.crossfade.patch.restart.RestartPatches;
import dev.crossfade.patch.rpc.RpcPatches;
import dev.crossfade.patch.security.SecurityPatches;
import dev.crossfade.patch.start.ContainerStartPatches;
import dev.crossfade.patch.storage.StoragePatches;
import dev.crossfade.patch.yarn.YarnPatches;
import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Every patch. */
public final class Patches {
  private static final Map<String, Patch> BY_ID =
      byId(
          ClientPatches.ALL,
          ConfigurationPatches.ALL,
          ContainerStartPatches.ALL,
          DataNodePatches.ALL,
          DistCpPatches.ALL,
          HdfsClientPatches.ALL,
          LinkagePatches.ALL,
          LogPatches.ALL,
          MapReducePatches.ALL,
          NameNodePatches.ALL,
          RestartPatches.ALL,
          RpcPatches.ALL,
          SecurityPatches.ALL,
          StoragePatches.ALL,
          YarnPatches.ALL,
          ofModule("dev.crossfade.hive.HivePatches"));

  /** In the order of their ids. */
  public static final List<Patch> ALL =
      Collections.unmodifiableList(new ArrayList<>(BY_ID.values()));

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
  private static Map<String, Patch> byId(List<Patch>... areas) {
    Map<String, Patch> all = new TreeMap<>();
    for (List<Patch> area : areas) {
      for (Patch patch : area) {
        all.put(patch.id(), patch);
      }
    }
    return all;
  }

  /**
   * Returns the patch with this id.
   *
   * @throws PatchException if there is none
   */
  public static Patch withId(String id) {
    Patch patch = BY_ID.get(id);
    if (patch == null) {
      throw new PatchException(
          Printable.quote(id)
              + " is not a patch. The patches are "
              + String.join(", ", BY_ID.keySet()));
    }
    return patch;
  }

  /** These patches, and all that they depend on. */
  static Set<String> withDependencies(Set<String> ids) {
    Set<String> all = new TreeSet<>(ids);
    for (String id : ids) {
      all.addAll(withId(id).declaration().dependencies);
    }
    return all.size() == ids.size() ? all : withDependencies(all);
  }

  /** These patches, and all that depend on them. */
  static Set<String> withDependents(Set<String> ids) {
    Set<String> all = new TreeSet<>(ids);
    for (Patch patch : ALL) {
      if (!Collections.disjoint(patch.declaration().dependencies, ids)) {
        all.add(patch.id());
      }
    }
    return all.size() == ids.size() ? all : withDependents(all);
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
   * at commas. The name of a {@link Group} stands for all of its patches.
   *
   * @throws PatchException if one is unknown
   */
  public static Set<String> idsIn(String list) {
    Set<String> ids = new TreeSet<>();
    for (String name : list.split("[,+\\s\\h]+", -1)) {
      if (!name.isEmpty()) {
        ids.addAll(idsOf(name));
      }
    }
    return ids;
  }

  private static List<String> idsOf(String patchOrGroup) {
    List<String> group = new ArrayList<>();
    for (Patch patch : ALL) {
      if (patch.group().toString().equals(patchOrGroup)) {
        group.add(patch.id());
      }
    }
    return group.isEmpty() ? Collections.singletonList(withId(patchOrGroup).id()) : group;
  }
}
