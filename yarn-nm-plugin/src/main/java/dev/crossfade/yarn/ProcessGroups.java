package dev.crossfade.yarn;

import java.io.IOException;
import org.apache.hadoop.util.Shell;
import org.apache.hadoop.yarn.server.nodemanager.ContainerExecutor.Signal;

/**
 * Signals a container as later Hadoops do (HADOOP-12441). Hadoop 2.7.3 runs {@code kill -15
 * -GROUP}, and the {@code kill} of procps-ng reads only the first digit of that group, where {@code
 * -1} means every process of the user. The one in Bash reads it right.
 */
final class ProcessGroups {
  private ProcessGroups() {}

  /** Returns whether the container was still there. */
  static boolean signal(String pid, Signal signal) throws IOException {
    try {
      kill(pid, signal);
      return true;
    } catch (Shell.ExitCodeException e) {
      if (signal != Signal.NULL && signal(pid, Signal.NULL)) {
        throw e;
      }
      return false;
    }
  }

  private static void kill(String pid, Signal signal) throws IOException {
    String target = Shell.isSetsidAvailable ? "-" + pid : pid;
    Shell.execCommand("bash", "-c", "kill -n " + signal.getValue() + " -- \"$0\"", target);
  }
}
