package dev.crossfade.patch.extras.security;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.thirdparty.com.google.common.collect.ImmutableSet;

/**
 * A 3.3 NameNode searches the list of a user's groups once for each call, and again for each
 * directory and ACL entry on the path (HDFS-10711); 3.4 keeps a set (HADOOP-17079). Now the list
 * that Hadoop caches has a hash table behind it. There is no second cache to go stale.
 */
final class GroupCheckPatch extends Patch {
  private static final String GROUPS = "security.Groups";

  GroupCheckPatch() {
    super(
        Declaration.extra("group-check").on(ReleaseLine.V3_3).upstream("HDFS-10711"),
        change(GROUPS + "$GroupCacheLoader", "load(String)", IndexLoaded.class),
        change(GROUPS, "parseStaticMapping(Configuration)", IndexOverrides.class));
  }

  private static Change change(String type, String method, Class<?> advice) {
    return new Change(type, method, advice)
        .in(ProcessType.NAME_NODE)
        .when("hdfs.server.namenode.FSPermissionChecker")
        .when(GROUPS, "hadoop/thirdparty/com/google/common")
        .unless(GROUPS, "getGroupsSet");
  }

  static final class IndexLoaded {
    /** Up to here a search is as quick. */
    private static final int FEW = 8;

    @Advice.OnMethodExit
    static void exit(@Advice.Return(readOnly = false) List<String> groups) {
      groups = indexed(groups);
    }

    /** An equal list. Guava's list view of a set leaves {@code contains} to the set. */
    static List<String> indexed(List<String> groups) {
      if (groups.size() <= FEW || groups.contains(null)) {
        return groups;
      }
      List<String> view = ImmutableSet.copyOf(groups).asList();
      // A static override may name a group twice.
      return view.size() == groups.size() ? view : groups;
    }
  }

  static final class IndexOverrides {
    @Advice.OnMethodExit
    static void exit(
        @Advice.FieldValue("staticMapRef") AtomicReference<Map<String, List<String>>> overrides) {
      Map<String, List<String>> parsed = overrides.get();
      if (parsed != null) {
        Map<String, List<String>> indexed = new HashMap<>();
        for (Map.Entry<String, List<String>> user : parsed.entrySet()) {
          indexed.put(user.getKey(), IndexLoaded.indexed(user.getValue()));
        }
        // A later refresh wins.
        overrides.compareAndSet(parsed, indexed);
      }
    }
  }
}
