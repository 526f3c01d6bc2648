package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** What the script's writer is given in place of the job's environment and command. */
public final class LaunchScript {
  private static final String LOG_FILE = "crossfade.log";
  private static final int TERMINATED = 143;

  private final Map<String, String> environment;
  private final Set<String> first;
  private final List<String> command;
  private final String preamble;
  private final @Nullable Hadoop2ScriptWriter hadoop2Writer;

  /**
   * A script of these parts.
   *
   * @param environment in the order of export, which is the only order that Hadoop 2.7 knows
   * @param first the variables that the job's may refer to
   * @param preamble lines of shell that run before Hadoop's
   * @param hadoop2Writer what takes the place of the NodeManager's own writer, if anything
   */
  LaunchScript(
      Map<String, String> environment,
      Set<String> first,
      List<String> command,
      String preamble,
      @Nullable Hadoop2ScriptWriter hadoop2Writer) {
    this.hadoop2Writer = hadoop2Writer;
    this.environment = environment;
    this.first = first;
    this.command = command;
    this.preamble = preamble;
  }

  public static LaunchScript unchanged(PendingLaunch launch) {
    return new LaunchScript(launch.environment, Collections.emptySet(), launch.command, "", null);
  }

  /**
   * For a container that was killed while it waited, so that it ends as killed and not as failed.
   */
  public static LaunchScript killed() {
    return new LaunchScript(
        new HashMap<>(),
        Collections.emptySet(),
        Collections.emptyList(),
        "exit " + TERMINATED + "\n",
        null);
  }

  /** The same, but it first writes one line. Only the container may create files among its logs. */
  public LaunchScript withLogLine(String logDir, String line) {
    String write =
        "printf '%s\\n' " + ShellText.quote(line) + " >" + ShellText.quote(logDir + "/" + LOG_FILE);
    return new LaunchScript(environment, first, command, write + "\n" + preamble, hadoop2Writer);
  }

  /** The same with another command, and more lines before Hadoop's. */
  public LaunchScript withCommand(String lines, List<String> otherCommand) {
    return new LaunchScript(environment, first, otherCommand, preamble + lines, hadoop2Writer);
  }

  /** Writes what goes before Hadoop's script, and returns the stream. */
  public OutputStream begin(OutputStream out) throws IOException {
    if (!preamble.isEmpty()) {
      out.write(("#!/bin/bash\n" + preamble).getBytes(UTF_8));
    }
    return out;
  }

  /** Whether this is for a Hadoop 2 job, and the NodeManager runs Hadoop 3. */
  public boolean needsHadoop2Writer() {
    return hadoop2Writer != null;
  }

  /**
   * Writes all of such a script.
   *
   * @param directoryReader lists a directory as the job's user
   */
  public void writeAsHadoop2(
      OutputStream out,
      Map<Path, List<String>> resources,
      Path logDir,
      Function<Path, File[]> directoryReader)
      throws IOException {
    String text = requireNonNull(hadoop2Writer).write(this, resources, logDir, directoryReader);
    out.write(text.getBytes(UTF_8));
  }

  String preamble() {
    return preamble;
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
