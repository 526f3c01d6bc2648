package dev.crossfade.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** A daemon's or a client's JVM, with its output in a file. */
public final class JavaProcess {
  private static final int TAIL_LINES = 40;

  private final Process process;
  private final Path log;

  JavaProcess(Process process, Path log) {
    this.process = process;
    this.log = log;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Waits for the end, and returns the exit code. */
  public int exitCode() throws InterruptedIOException {
    Wait.until("the process that writes " + log + " to end", () -> !process.isAlive());
    return process.exitValue();
  }

  /** Waits for the end, and returns the output. Throws unless the exit code is 0. */
  public String succeed() throws IOException {
    if (exitCode() != 0) {
      throw failure("A command failed");
    }
    return output();
  }

  /** Standard output and standard error so far. */
  public String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }

  void stop() throws InterruptedIOException {
    process.destroy();
    exitCode();
  }

  void kill() throws InterruptedIOException {
    process.destroyForcibly();
    exitCode();
  }

  SandboxException failure(String what) throws IOException {
    List<String> lines =
        Stream.of(output().split("\n", -1))
            .filter(line -> !line.startsWith("\t") && !line.startsWith("STARTUP_MSG"))
            .collect(toList());
    List<String> tail = lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size());
    return new SandboxException(what + ". " + log + " ends with:\n" + String.join("\n", tail));
  }
}
