package dev.crossfade.agent;

import dev.crossfade.selector.Printable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Finds the patches of the {@link PatchList} by their ids, groups and dependencies. */
public final class Patches {
  private static final Map<String, Patch> BY_ID = byId(PatchList.load());

  /** In the order of their ids. */
  public static final List<Patch> ALL =
      Collections.unmodifiableList(new ArrayList<>(BY_ID.values()));

  private Patches() {}

  private static Map<String, Patch> byId(List<Patch> patches) {
    Map<String, Patch> all = new TreeMap<>();
    for (Patch patch : patches) {
      all.put(patch.id(), patch);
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
  public static Set<String> changedTypes() {
    Set<String> types = new HashSet<>();
    for (Patch patch : ALL) {
      for (Change change : patch.changes()) {
        if (!change.addsClass()) {
          types.add(change.type);
        }
      }
    }
    return types;
  }

  /**
   * Reads ids between commas or spaces, or plus signs, as MapReduce's settings for variables split
   * at commas. The name of a {@link PatchGroup} stands for all of its patches.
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
