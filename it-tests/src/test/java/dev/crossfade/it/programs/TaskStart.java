package dev.crossfade.it.programs;

import java.util.List;
import org.apache.hadoop.mapred.JobConf;

/** Does what a task's JVM does before its first call, as far as that touches patched classes. */
public final class TaskStart {
  private TaskStart() {}

  public static void main(String[] arguments) throws ClassNotFoundException {
    new JobConf().getInt("mapreduce.map.memory.mb", 1);
    for (String name :
        List.of("ipc.RPC", "ipc.WritableRpcEngine$Invoker", "mapreduce.v2.util.MRApps")) {
      Class.forName("org.apache.hadoop." + name);
    }
  }
}
