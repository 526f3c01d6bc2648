package dev.crossfade.it.support;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What runs and listens on this machine, read from {@code /proc}. */
public final class Machine {
  private static final String LISTENING = "0A";

  private Machine() {}

  /** The processes that work in or below a directory. */
  public static List<ProcessHandle> processesIn(Path directory) {
    return ProcessHandle.allProcesses()
        .filter(process -> link(process.pid() + "/cwd").startsWith(directory.toString()))
        .toList();
  }

  public static void signal(String signal, ProcessHandle process) throws Exception {
    new ProcessBuilder("sh", "-c", "kill -" + signal + " " + process.pid()).start().waitFor();
  }

  /** The addresses that the processes listen on, as the kernel spells them. */
  public static List<String> listeningAddresses(List<ProcessHandle> processes) throws IOException {
    Set<String> sockets = new HashSet<>();
    for (ProcessHandle process : processes) {
      String[] descriptors = new File("/proc/" + process.pid() + "/fd").list();
      for (String descriptor : descriptors == null ? new String[0] : descriptors) {
        sockets.add(link(process.pid() + "/fd/" + descriptor));
      }
    }
    List<String> addresses = new ArrayList<>();
    for (Path table : List.of(Path.of("/proc/net/tcp"), Path.of("/proc/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        String[] fields = line.trim().split(" +");
        if (fields[3].equals(LISTENING) && sockets.contains("socket:[" + fields[9] + "]")) {
          addresses.add(fields[1]);
        }
      }
    }
    return addresses;
  }

  private static String link(String path) {
    try {
      return Files.readSymbolicLink(Path.of("/proc", path)).toString();
    } catch (IOException gone) {
      return "";
    }
  }
}
