package dev.crossfade.sandbox;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * Ends every process of one sandbox, however this JVM ends.
 *
 * <p>Containers detach from their NodeManager and outlive it, so they are found by a random mark in
 * their environment. A shell does the work when its input closes, which also happens on {@code kill
 * -9}.
 */
final class SandboxProcesses implements Closeable {
  static final String VARIABLE = "CROSSFADE_SANDBOX";

  private static final String SCRIPT =
      String.join(
          "\n",
          "trap '' INT TERM HUP QUIT",
          "read -r _",
          "while ids=$(grep -lszxF \"$1\" /proc/[0-9]*/environ | cut -d/ -f3); [ -n \"$ids\" ]; do",
          "  kill -9 $ids",
          "done");

  private final String mark = UUID.randomUUID().toString();
  private final Process shell;
  private final List<Process> children = new ArrayList<>();
  private boolean closed;

  SandboxProcesses() throws IOException {
    if (!Files.isReadable(Paths.get("/proc/self/environ"))) {
      throw new SandboxException("The sandbox needs Linux: it finds its processes through /proc");
    }
    shell =
        new ProcessBuilder("sh", "-c", SCRIPT, "crossfade-reaper", VARIABLE + "=" + mark)
            .redirectErrorStream(true)
            .redirectOutput(new File("/dev/null"))
            .start();
    // The shell would act a moment after the exit. The hook makes the exit wait for it.
    Runtime.getRuntime().addShutdownHook(new Thread(this::close, "sandbox-reaper"));
  }

  String mark() {
    return mark;
  }

  /** Starts a process that carries the mark, unless the reaping has begun and would miss it. */
  synchronized Process start(ProcessBuilder builder) throws IOException {
    if (closed) {
      throw new SandboxException("The sandbox is closed");
    }
    builder.environment().put(VARIABLE, mark);
    Process child = builder.start();
    children.add(child);
    return child;
  }

  @Override
  public synchronized void close() {
    closed = true;
    try {
      shell.getOutputStream().close();
      Wait.until("the sandbox's processes to end", () -> !shell.isAlive());
      // A dying JVM loses its environment a moment before it frees its files and ports.
      Wait.until("the daemons to end", () -> children.stream().noneMatch(Process::isAlive));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
