package dev.crossfade.roll;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.cluster.home.OwnJars;
import dev.crossfade.roll.plan.Goal;
import dev.crossfade.roll.plan.RollMember;
import dev.crossfade.roll.plan.Target;
import dev.crossfade.roll.run.Commands;
import dev.crossfade.selector.Printable;
import dev.crossfade.selector.Streams;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Runs the cluster file's commands in Bash. What they are to know comes in variables, and is never
 * written into their text.
 */
final class ShellCommands implements Commands {
  /**
   * Gives the command a process group, and kills that when its own input closes. So a command ends
   * with this JVM, even after {@code kill -9}, and cannot act in the middle of a resumed roll.
   */
  private static final String SUPERVISOR =
      String.join(
          "\n",
          "exec 2>/dev/null", // Its own remarks on its jobs are not the command's output.
          "set -m",
          "bash -eu -o pipefail -c \"$1\" </dev/null 2>&1 & command=$!",
          "{ read -r _; kill -KILL -- -$command; } <&0 & watch=$!",
          "set +m",
          "wait $command; status=$?",
          "kill -KILL $watch; wait $watch",
          "exit $status");

  private static final int TAIL_BYTES = 64_000;

  /** In a daemon's log, the line that names the cause has a stack trace and a farewell after it. */
  private static final Pattern ERROR =
      Pattern.compile("\\b(FATAL|ERROR)\\b|(Exception|Error)(:|$)|^Error\\b");

  private static final int LINE_LIMIT = 400;

  private final ClusterFile file;
  private final Goal goal;
  private final Function<String, Map<String, String>> homes;
  private final Path logs;

  /** {@code homes} gives the variables of the Hadoop that goes with a version. */
  ShellCommands(
      ClusterFile file, Goal goal, Function<String, Map<String, String>> homes, Path logs) {
    this.file = file;
    this.goal = goal;
    this.homes = homes;
    this.logs = logs;
  }

  @Override
  public boolean has(String verb, RollMember member) {
    return file.commandOf(member, verb).isPresent();
  }

  @Override
  public Running begin(String verb, RollMember member, Target target) throws IOException {
    Map<String, String> variables = new HashMap<>();
    variables.put("role", member.label());
    variables.put("host", member.host);
    variables.put("address", member.address);
    variables.put("args", target.arguments);
    variables.putAll(homes.apply(target.version));
    Optional<String> text = file.commandOf(member, verb);
    if (verb.equals(CHECK_IMAGE)) {
      variables.putAll(variablesOfImageCheck());
      text = Optional.of(text.orElse(ClusterFile.DEFAULT_IMAGE_CHECK));
    }
    return start(text, variables, member.toString(), verb);
  }

  private Map<String, String> variablesOfImageCheck() throws IOException {
    boolean goesBack = goal == Goal.DOWNGRADE;
    Map<String, String> variables = new HashMap<>();
    variables.put("crossfade", OwnJars.command().toString());
    variables.put("from_home", file.homes().get(goesBack ? 1 : 0).root().toString());
    variables.put("conf", file.conf.toString());
    // With one set of site files, the running NameNode knows its settings better.
    variables.put(
        "to_conf",
        file.conf.equals(file.newConf) ? "" : (goesBack ? file.conf : file.newConf).toString());
    // Hadoop's own names for a login from a keytab.
    if (file.keytab().isPresent()) {
      variables.put("KRB5KEYTAB", file.keytab().get().toString());
      variables.put("KRB5PRINCIPAL", UserGroupInformation.getLoginUser().getUserName());
    }
    return variables;
  }

  @Override
  public Running beginCheck(String phase) throws IOException {
    return start(file.check(), Collections.singletonMap("phase", phase), "check", phase);
  }

  private Running start(
      Optional<String> text, Map<String, String> variables, String name, String title)
      throws IOException {
    Path log = Files.createDirectories(logs).resolve(name.replaceAll("[^\\w.-]", "_") + ".log");
    Files.write(
        log,
        Collections.singleton("== " + Instant.now() + " " + Printable.line(title)),
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-c", SUPERVISOR, "crossfade-roll", text.orElse(":"))
            .directory(file.directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
    builder.environment().putAll(variables);
    builder.environment().put("goal", goal.toString());
    long start = Files.size(log);
    Process process = builder.start();
    return new Running() {
      @Override
      public boolean isOver() {
        return !process.isAlive();
      }

      @Override
      public int exitCode() {
        return process.exitValue();
      }

      @Override
      public Optional<String> lastError() throws IOException {
        return lastErrorOf(log, start);
      }

      @Override
      public void abort() throws IOException {
        process.getOutputStream().close();
      }
    };
  }

  private static Optional<String> lastErrorOf(Path log, long start) throws IOException {
    try (FileChannel channel = FileChannel.open(log)) {
      channel.position(Math.max(start, channel.size() - TAIL_BYTES));
      String[] lines =
          new String(Streams.readUpTo(Channels.newInputStream(channel), TAIL_BYTES), UTF_8)
              .trim()
              .split("\\R", -1);
      String line =
          Stream.of(lines)
              .filter(candidate -> ERROR.matcher(candidate).find())
              .reduce((earlier, later) -> later)
              .orElse(lines[lines.length - 1]);
      String shown = line.length() > LINE_LIMIT ? line.substring(0, LINE_LIMIT) + "..." : line;
      return Optional.of("'" + Printable.line(shown) + "'").filter(quoted -> !line.isEmpty());
    }
  }
}
