package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What Hadoop's own script writer is given in place of the job's environment and command. */
public final class LaunchScript {
  private static final String LOG_FILE = "crossfade.log";
  private static final int TERMINATED = 143;

  private final Map<String, String> environment;
  private final Set<String> first;
  private final List<String> command;
  private final String preamble;

  /**
   * A script of these parts.
   *
   * @param environment in the order of export, which is the only order that Hadoop 2.7 knows
   * @param first the variables that the job's may refer to
   * @param preamble lines of shell that run before Hadoop's
   */
  LaunchScript(
      Map<String, String> environment, Set<String> first, List<String> command, String preamble) {
    this.environment = environment;
    this.first = first;
    this.command = command;
    this.preamble = preamble;
  }

  public static LaunchScript unchanged(PendingLaunch launch) {
    return new LaunchScript(launch.environment, Collections.emptySet(), launch.command, "");
  }

  /**
   * For a container that was killed while it waited, so that it ends as killed and not as failed.
   */
  public static LaunchScript killed() {
    return new LaunchScript(
        new HashMap<>(),
        Collections.emptySet(),
        Collections.emptyList(),
        "exit " + TERMINATED + "\n");
  }

  /** The same, but it first writes one line. Only the container may create files among its logs. */
  public LaunchScript withLogLine(String logDir, String line) {
    String write =
        "printf '%s\\n' " + ShellText.quote(line) + " >" + ShellText.quote(logDir + "/" + LOG_FILE);
    return new LaunchScript(environment, first, command, write + "\n" + preamble);
  }

  /** The same with another command, and more lines before Hadoop's. */
  public LaunchScript withCommand(String lines, List<String> otherCommand) {
    return new LaunchScript(environment, first, otherCommand, preamble + lines);
  }

  /** Writes what goes before Hadoop's script, and returns the stream. */
  public OutputStream begin(OutputStream out) throws IOException {
    if (!preamble.isEmpty()) {
      out.write(("#!/bin/bash\n" + preamble).getBytes(UTF_8));
    }
    return out;
  }

  public Map<String, String> environment() {
    return environment;
  }

  public List<String> command() {
    return command;
  }

  /** The variables that Hadoop 2.10 and later export first: ours, then the NodeManager's. */
  public LinkedHashSet<String> exportFirst(Set<String> nodeManagerVariables) {
    LinkedHashSet<String> names = new LinkedHashSet<>(first);
    names.addAll(nodeManagerVariables);
    names.retainAll(environment.keySet());
    return names;
  }
}
