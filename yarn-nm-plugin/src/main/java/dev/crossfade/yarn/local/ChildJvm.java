package dev.crossfade.yarn.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.Printable;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Runs a JVM for work that must not happen inside the NodeManager. */
public final class ChildJvm {
  private ChildJvm() {}

  /**
   * Runs it in the directory of {@code output}, a scratch file, and returns what it printed.
   *
   * @throws IOException if it fails, or takes too long
   */
  public static String run(Path javaHome, List<String> arguments, Path output, Duration limit)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(javaHome.resolve("bin/java").toString(), "-XX:TieredStopAtLevel=1")
            .directory(output.toFile().getParentFile())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile());
    builder.command().addAll(arguments);
    builder.environment().clear();
    Process jvm = builder.start();
    try {
      boolean succeeded = jvm.waitFor(limit.getSeconds(), TimeUnit.SECONDS) && jvm.exitValue() == 0;
      String text = new String(Files.readAllBytes(output), UTF_8).trim();
      if (!succeeded) {
        throw new IOException(
            "a child JVM failed or timed out. Its last line of output was  "
                + Printable.quote(text.substring(text.lastIndexOf('\n') + 1)));
      }
      return text;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      jvm.destroyForcibly();
      Files.delete(output);
    }
  }
}
