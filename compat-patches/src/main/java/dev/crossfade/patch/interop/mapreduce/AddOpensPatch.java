package dev.crossfade.patch.interop.mapreduce;

import dev.crossfade.agent.Change;
import dev.crossfade.agent.Declaration;
import dev.crossfade.agent.Patch;
import dev.crossfade.agent.ProcessType;
import dev.crossfade.patch.common.Formats;
import dev.crossfade.selector.runtime.Jdk;
import dev.crossfade.selector.runtime.ReleaseLine;
import java.util.List;
import net.bytebuddy.asm.Advice;
import org.apache.hadoop.mapred.Task;

/**
 * A 3.4 ApplicationMaster puts {@code <ADD_OPENS>} into its tasks' commands (MAPREDUCE-7449), which
 * an older NodeManager without the plugin leaves for the shell to misread. This writes the options
 * out, in a form that Java 8 accepts too.
 */
final class AddOpensPatch extends Patch {
  private static final String MARKER = "<ADD_OPENS>";

  AddOpensPatch() {
    super(
        Declaration.interop("add-opens").since(ReleaseLine.V3_4).upstream("MAPREDUCE-7449"),
        new Change(
                "mapred.MapReduceChildJVM",
                "getVMCommand(InetSocketAddress,Task,JVMId)",
                Expand.class)
            .in(ProcessType.CONTAINER)
            .when(MapReduceJobs.MASTER)
            .when("mapred.JobConf", MARKER));
  }

  static final class Expand {
    @Advice.OnMethodExit
    static void exit(@Advice.Argument(1) Task task, @Advice.Return List<String> command) {
      if (Formats.areOld(task.getConf())) {
        for (int i = 0; i < command.size(); i++) {
          command.set(
              i,
              command.get(i).replace(MARKER, "-XX:+IgnoreUnrecognizedVMOptions " + Jdk.ADD_OPENS));
        }
      }
    }
  }
}
