package dev.crossfade.checks.doctor;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.checks.doctor.trial.StartScripts;
import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The variables that a directory's {@code *-env.sh} give each daemon. Only a shell can tell, so
 * Bash sources them, as it does for every Hadoop command.
 */
final class EnvScripts {
  private static final int TIME_LIMIT_SECONDS = 10;
  private static final String SOURCE =
      "for script; do [ -e \"$script\" ] && . \"$script\"; done >/dev/null 2>&1; set +eu;"
          + " /usr/bin/env -0";

  /** By this function, a script knows that Hadoop 3 reads it. */
  private static final String ON_HADOOP_3 = "hadoop_deprecate_envvar() { :; }; ";

  private static final String ON_HADOOP_2 = "export YARN_CONF_DIR=$HADOOP_CONF_DIR; ";

  private final Map<String, String> exportedToNodeManager;
  private final Map<String, Map<String, String>> byProgram = new HashMap<>();
  private final Map<String, String> given = new HashMap<>();
  private @Nullable String failure;

  EnvScripts(Path directory, HadoopHome home) throws IOException {
    String prologue = home.version().line() == 2 ? ON_HADOOP_2 : ON_HADOOP_3;
    for (String name : Arrays.asList("PATH", "HOME", "USER", "JAVA_HOME")) {
      Optional.ofNullable(System.getenv(name)).ifPresent(value -> given.put(name, value));
    }
    given.putIfAbsent("JAVA_HOME", System.getProperty("java.home"));
    given.putAll(home.homeVariables());
    given.put("HADOOP_CONF_DIR", directory.toString());
    if (!Files.exists(directory.resolve("hadoop-env.sh"))) {
      failure = directory + " has no hadoop-env.sh";
    }
    for (String program : Arrays.asList("hdfs", "yarn", "mapred")) {
      byProgram.put(program, source(directory, program, prologue + "set -a; "));
    }
    exportedToNodeManager = source(directory, "yarn", prologue);
  }

  /** Returns only what the scripts were given, once one of them has failed. */
  private Map<String, String> source(Path directory, String program, String prologue)
      throws IOException {
    if (failure != null) {
      return given;
    }
    Path output = Files.createTempFile("crossfade-", ".env");
    ProcessBuilder bash =
        new ProcessBuilder(
                "bash",
                "-c",
                prologue + SOURCE,
                "bash",
                directory + "/hadoop-env.sh",
                directory + "/" + program + "-env.sh")
            .redirectInput(new File("/dev/null"))
            .redirectError(new File("/dev/null"))
            .redirectOutput(output.toFile());
    bash.environment().clear();
    bash.environment().putAll(given);
    Process process = bash.start();
    try {
      boolean ended = process.waitFor(TIME_LIMIT_SECONDS, TimeUnit.SECONDS);
      Map<String, String> variables = new HashMap<>();
      for (String variable : new String(Files.readAllBytes(output), UTF_8).split("\0", -1)) {
        String[] parts = variable.split("=", 2);
        if (parts.length == 2) {
          variables.put(parts[0], parts[1]);
        }
      }
      if (variables.isEmpty()) {
        failure =
            String.format(
                "hadoop-env.sh or %s-env.sh in %s %s",
                program, directory, ended ? "exits" : "takes over " + TIME_LIMIT_SECONDS + " s");
        return given;
      }
      return variables;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } finally {
      process.destroyForcibly();
      Files.delete(output);
    }
  }

  /** Why the scripts tell nothing, if that is so. */
  Optional<String> failure() {
    return Optional.ofNullable(failure);
  }

  Map<String, String> of(Role role) {
    return byProgram.getOrDefault(StartScripts.programOf(role), given);
  }

  /** Unlike {@link #of}, without the variables that the scripts set and do not export. */
  Map<String, String> exportedToNodeManager() {
    return exportedToNodeManager;
  }

  /** What the scripts are started with. */
  Map<String, String> given() {
    return given;
  }
}
