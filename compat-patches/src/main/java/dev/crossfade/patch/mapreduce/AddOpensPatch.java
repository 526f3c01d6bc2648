package dev.crossfade.patch.mapreduce;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Host;
import dev.crossfade.agent.Patch;
import dev.crossfade.patch.conf.Formats;
import dev.crossfade.selector.runtime.Jdk;
import java.util.List;
import java.util.Map;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.Task;

/**
 * A 3.4 ApplicationMaster puts {@code <ADD_OPENS>} into its tasks' commands (MAPREDUCE-7449), which
 * an older NodeManager without the plugin leaves for the shell to misread. This passes the options
 * in {@code JDK_JAVA_OPTIONS} instead, which Java 8 ignores.
 */
public final class AddOpensPatch extends Patch {
  private static final String TASK_JVM = "mapred.MapReduceChildJVM";
  private static final String MARKER = "<ADD_OPENS>";

  public AddOpensPatch() {
    super(
        "add-opens",
        new Change(TASK_JVM, "getVMCommand(InetSocketAddress,Task,JVMId)", DropMarker.class)
            .in(Host.CONTAINER)
            .when("mapred.JobConf", MARKER),
        new Change(TASK_JVM, "setVMEnv(Map,Task)", PassOptions.class)
            .in(Host.CONTAINER)
            .when("mapred.JobConf", MARKER));
  }

  static final class DropMarker {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(1) Task task, @Advice.Return List<String> command) {
      if (PassOptions.replacesMarker(task.getConf())) {
        for (int i = 0; i < command.size(); i++) {
          command.set(i, command.get(i).replace(MARKER, ""));
        }
      }
    }
  }

  static final class PassOptions {
    private static final String VARIABLE = "JDK_JAVA_OPTIONS";

    @Advice.OnMethodExit
    static void exit(
        @Advice.Argument(0) Map<String, String> environment, @Advice.Argument(1) Task task) {
      if (replacesMarker(task.getConf())) {
        environment.put(
            VARIABLE, environment.getOrDefault(VARIABLE, "$" + VARIABLE) + " " + Jdk.ADD_OPENS);
      }
    }

    static boolean replacesMarker(Configuration conf) {
      return conf.getBoolean("mapreduce.jvm.add-opens-as-default", true) && Formats.areOld(conf);
    }
  }
}
