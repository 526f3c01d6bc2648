package dev.crossfade.patch.interop.container;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.selector.Names;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Hadoop 3's ApplicationMaster reads a list such as {@code mapreduce.map.env} in the order of a
 * hash table, so the {@code $B} of {@code B=1,A=$B} comes out empty. It also drops, unlike 2.7, a
 * name that has a dot or follows a space. For the job of a Hadoop 2 client, this reads the list as
 * that client's Hadoop did.
 */
final class TaskVariablesPatch extends Patch {
  private static final String APPS = "yarn.util.Apps";

  TaskVariablesPatch() {
    super(
        Declaration.interop("task-variables").since(ReleaseLine.V3_3),
        new Change(
                APPS,
                "setEnvFromInputProperty(Map,String,String,Configuration,String)",
                InOrder.class)
            .in(ProcessType.CONTAINER)
            .when(APPS, "getEnvVarsFromInputProperty"));
  }

  static final class InOrder {
    @Advice.OnMethodEnter(skipOn = Advice.OnNonDefaultValue.class)
    static boolean enter(
        @Advice.Argument(0) Map<String, String> environment,
        @Advice.Argument(1) String key,
        @Advice.Argument(2) @Nullable String fallback,
        @Advice.Argument(3) Configuration conf,
        @Advice.Argument(4) String separator) {
      String client = System.getenv(Names.CLIENT_VARIABLE);
      boolean anyName = Names.HADOOP_2_CLIENT.equals(client);
      if (!anyName && !Names.HADOOP_2_10_CLIENT.equals(client)) {
        return false;
      }
      String names = anyName ? "[^=]+" : "[A-Za-z_]\\w*";
      // Hadoop 3's own form, KEY.NAME=VALUE, wins over the list.
      Map<String, String> overrides = conf.getPropsWithPrefix(key + ".");
      String list = conf.get(key, fallback);
      for (String entry : (list == null ? "" : list).split(",", -1)) {
        String[] parts = entry.split("=", 2);
        if (parts.length == 2 && parts[0].matches(names) && !overrides.containsKey(parts[0])) {
          setEnvFromString(environment, parts[0], parts[1], separator);
        }
      }
      setEnvFromInputStringMap(environment, overrides, separator);
      return true;
    }

    static native void setEnvFromString(
        Map<String, String> environment, String name, String value, String separator);

    static native void setEnvFromInputStringMap(
        Map<String, String> environment, Map<String, String> variables, String separator);
  }
}
