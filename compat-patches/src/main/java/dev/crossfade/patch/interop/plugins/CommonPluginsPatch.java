package dev.crossfade.patch.interop.plugins;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.common.OldJobs;
import dev.crossfade.patch.common.PrivateMembers;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.LinkedHashSet;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.TrashPolicy;
import org.apache.hadoop.fs.TrashPolicyDefault;
import org.apache.hadoop.security.GroupMappingServiceProvider;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3.4 asks a group mapping for a set instead of a list, and Hadoop 3 calls a trash policy
 * through methods that 2.7 did not have. The old methods still exist, so a subclass of one of
 * Hadoop's own links, and is silently bypassed. That includes Hadoop's mappings for netgroups. Now
 * the old method is called where the plugin overrides only that.
 */
final class CommonPluginsPatch extends Patch {
  private static final String TRASH = "fs.Trash";
  private static final String TRASH_POLICY = "fs.TrashPolicy";

  CommonPluginsPatch() {
    super(
        Declaration.interop("common-plugins").since(ReleaseLine.V3_3),
        ofGroups("Groups$GroupCacheLoader"),
        ofGroups("CompositeGroupsMapping"),
        ofGroups("JniBasedUnixGroupsMappingWithFallback"),
        ofGroups("JniBasedUnixGroupsNetgroupMappingWithFallback"),
        ofTrash(TRASH_POLICY, "initialize("),
        ofTrash(TRASH, "getCurrentTrashDir("));
  }

  private static Change ofGroups(String caller) {
    return OldMethods.callIn(
        "security." + caller,
        "security.GroupMappingServiceProvider",
        "getGroupsSet(",
        OfGroups.class);
  }

  private static Change ofTrash(String caller, String method) {
    return OldMethods.callIn(caller, TRASH_POLICY, method, OfTrash.class)
        .when(OldJobs.HADOOP_3)
        .when(TRASH)
        .when(TRASH_POLICY);
  }

  /** Hadoop 3.3, against which this is compiled, lacks the new method. */
  static final class OfGroups {
    static @Nullable Set<?> getGroupsSet(GroupMappingServiceProvider mapping, String user)
        throws Throwable {
      Method current = OldMethods.of(mapping, "getGroupsSet", String.class);
      return OldMethods.isBypassed(OldMethods.of(mapping, "getGroups", String.class), current)
          ? new LinkedHashSet<>(mapping.getGroups(user))
          : (Set<?>) OldMethods.call(current, mapping, user);
    }
  }

  static final class OfTrash {
    @SuppressWarnings("deprecation") // It is the method that old policies have.
    static void initialize(TrashPolicy policy, Configuration conf, FileSystem files)
        throws IOException, NoSuchMethodException {
      if (policy.getClass() == TrashPolicyDefault.class) {
        policy.initialize(conf, files);
        return;
      }
      Path home = files.getHomeDirectory();
      if (policy instanceof TrashPolicyDefault) {
        // Its subclasses read this field, which Hadoop 3 leaves null.
        PrivateMembers.write(TrashPolicy.class, policy, "trash", new Path(home, ".Trash"));
      }
      if (OldMethods.isBypassed(
          OldMethods.of(policy, "initialize", Configuration.class, FileSystem.class, Path.class),
          OldMethods.of(policy, "initialize", Configuration.class, FileSystem.class))) {
        policy.initialize(conf, files, home);
      } else {
        policy.initialize(conf, files);
      }
    }

    static Path getCurrentTrashDir(TrashPolicy policy, Path deleted)
        throws IOException, NoSuchMethodException {
      return OldMethods.isBypassed(
              OldMethods.of(policy, "getCurrentTrashDir"),
              OldMethods.of(policy, "getCurrentTrashDir", Path.class))
          ? policy.getCurrentTrashDir()
          : policy.getCurrentTrashDir(deleted);
    }
  }
}
