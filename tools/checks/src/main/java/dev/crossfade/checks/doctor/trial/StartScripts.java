package dev.crossfade.checks.doctor.trial;

import dev.crossfade.cluster.topology.Role;
import dev.crossfade.selector.Settings;
import dev.crossfade.selector.runtime.HadoopComponent;
import dev.crossfade.selector.runtime.HadoopHome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has a home's own {@code hdfs}, {@code yarn} or {@code mapred} work out a daemon's command. */
public final class StartScripts {
  private static final Duration TIME_LIMIT = Duration.ofSeconds(30);

  private final HadoopHome home;
  private final Map<String, String> variables;

  /** A script has ended before it came to the daemon's JVM. */
  public static final class ScriptFailedException extends IOException {
    private static final long serialVersionUID = 1L;

    ScriptFailedException(String message) {
      super(message);
    }
  }

  /** The variables are those that the scripts are started with. */
  public StartScripts(HadoopHome home, Map<String, String> variables) {
    this.home = home;
    this.variables = new HashMap<>(variables);
    if (home.version().line() == 2) {
      // What hadoop-daemon.sh and its kin add, before they run these scripts.
      this.variables.put("HADOOP_ROOT_LOGGER", "INFO,RFA");
      this.variables.put("YARN_ROOT_LOGGER", "INFO,RFA");
      this.variables.put("HADOOP_SECURITY_LOGGER", "INFO,RFAS");
    }
  }

  /** The command of Hadoop's that starts the daemon. */
  public static String programOf(Role role) {
    if (role == Role.RESOURCE_MANAGER || role == Role.NODE_MANAGER) {
      return "yarn";
    }
    return role == Role.HISTORY_SERVER ? "mapred" : "hdfs";
  }

  private Path scriptOf(Role role) {
    String program = programOf(role);
    HadoopComponent component =
        program.equals("hdfs")
            ? HadoopComponent.HDFS
            : program.equals("yarn") ? HadoopComponent.YARN : HadoopComponent.MAPREDUCE;
    return home.home(component).resolve("bin").resolve(program);
  }

  public boolean exist(Role role) {
    return Files.exists(scriptOf(role));
  }

  /** Runs the script, confined, and stops it just before it starts the JVM. */
  public DaemonCommand commandOf(Role role) throws IOException {
    List<String> command = new ArrayList<>();
    Collections.addAll(
        command, "bash", "-c", Confinement.script("show-command.sh"), "bash", "" + scriptOf(role));
    if (home.version().line() > 2) {
      Collections.addAll(command, "--daemon", "start");
    }
    command.add(role.toString());
    String output = Confinement.run(command, variables, Collections.emptyList(), TIME_LIMIT);
    List<String> words = Arrays.asList(output.split("\0", -1));
    int arguments = words.lastIndexOf("crossfade-arguments");
    if (arguments < 0) {
      throw new ScriptFailedException(scriptOf(role) + " ends with: " + Output.endOf(output));
    }
    String java = words.get(arguments + 1);
    if (!java.endsWith("java")) {
      throw new IOException(scriptOf(role) + " starts it through " + java);
    }
    Map<String, String> exported = new HashMap<>();
    for (String variable : words.subList(words.indexOf("crossfade-variables") + 1, arguments)) {
      String[] parts = variable.split("=", 2);
      exported.put(parts[0], parts[1]);
    }
    exported.remove("BASH_ENV");
    // The main class is last, before the empty text after the last NUL.
    return new DaemonCommand(
        java,
        words.subList(arguments + 2, words.size() - 2),
        Settings.split(exported.getOrDefault("CLASSPATH", ""), ":"),
        exported);
  }
}
