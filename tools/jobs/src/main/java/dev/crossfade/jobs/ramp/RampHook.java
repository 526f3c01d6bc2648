package dev.crossfade.jobs.ramp;

import dev.crossfade.selector.state.PolicyRevision;
import java.io.File;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;

/** The operator's command. What it is to know comes in variables, and never becomes its text. */
final class RampHook {
  private static final int TIMEOUT_SECONDS = 60;

  /** Standard output is the ramp's own, which may be JSON. */
  private static final String WRAPPER = "exec bash -eu -o pipefail -c \"$1\" >&2";

  private final String command;

  RampHook(String command) {
    this.command = command;
  }

  /** Returns how it failed, if it did. */
  Optional<String> tell(String runtime, RampEvent event, PolicyRevision revision)
      throws InterruptedException {
    ProcessBuilder builder =
        new ProcessBuilder("sh", "-c", WRAPPER, "crossfade-ramp", command)
            .inheritIO()
            .redirectInput(new File("/dev/null"));
    Map<String, String> variables = builder.environment();
    variables.put("event", event.toString());
    variables.put("runtime", runtime);
    variables.put("revision", Long.toString(revision.number()));
    variables.put(
        "percent",
        revision
            .policy()
            .map(now -> RampDecision.shareIn(now, runtime).toPlainString())
            .orElse("0"));
    variables.put("message", revision.note().reason.substring(event.prefix(runtime).length()));
    Process process;
    try {
      process = builder.start();
    } catch (IOException e) {
      return Optional.of("could not be started (" + e.getMessage() + ")");
    }
    try {
      if (!process.waitFor(TIMEOUT_SECONDS, TimeUnit.SECONDS)) {
        return Optional.of("did not end within " + TIMEOUT_SECONDS + " seconds");
      }
      return Optional.of(process.exitValue())
          .filter(code -> code != 0)
          .map(code -> "exited with " + code);
    } finally {
      process.destroyForcibly();
    }
  }
}
