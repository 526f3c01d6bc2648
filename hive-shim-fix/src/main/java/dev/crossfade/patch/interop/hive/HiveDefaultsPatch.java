package dev.crossfade.patch.interop.hive;

import static dev.crossfade.patch.interop.hive.OldHive.call;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.selector.runtime.ReleaseLine;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Hive misreads two of Hadoop 3's defaults. A value from any other source still counts.
 *
 * <p>ACLs are now on. Hive takes that to mean that the file system has them, and where it does not,
 * new tables and partitions silently stop inheriting their directory's permissions.
 *
 * <p>A map's memory is now -1, which Hive on Tez asks YARN for (HIVE-24707). The agent fixes that
 * in Hadoop too, but a patched Hive may run without it.
 */
final class HiveDefaultsPatch extends Patch {
  private static final String ACLS = "dfs.namenode.acls.enabled";
  private static final String MAP_MEMORY = "mapreduce.map.memory.mb";
  private static final String CONFIGURATION = "org/apache/hadoop/conf/Configuration.";

  HiveDefaultsPatch() {
    super(
        Declaration.interop("hive-defaults").since(ReleaseLine.V3_3).upstream("HIVE-24707"),
        readingAcls("hive.shims.Hadoop23Shims"),
        // A later Hive, as in Spark 3, may have relied on Hadoop 3's default all along.
        OldHive.only(readingAcls("hive.io.HdfsUtils")),
        OldHive.only(readingAcls("hive.io.HdfsUtils$HadoopFileStatus")),
        readingMemory("hive.ql.exec.tez.DagUtils"),
        readingMemory("hive.ql.stats.StatsUtils"));
  }

  private static Change readingAcls(String caller) {
    return call(caller, CONFIGURATION + "get(Ljava/lang/String;)", OldDefaults.class)
        .when(caller, ACLS);
  }

  private static Change readingMemory(String caller) {
    return call(caller, CONFIGURATION + "getInt(", OldDefaults.class).when(caller, MAP_MEMORY);
  }

  static final class OldDefaults {
    static @Nullable String get(Configuration conf, String key) {
      String[] sources = ACLS.equals(key) ? conf.getPropertySources(key) : null;
      return sources != null && sources[0].equals("hdfs-default.xml") ? "false" : conf.get(key);
    }

    static int getInt(Configuration conf, String key, int fallback) {
      int value = conf.getInt(key, fallback);
      return value == -1 && MAP_MEMORY.equals(key) ? fallback : value;
    }
  }
}
