package dev.crossfade.yarn.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.crossfade.selector.Printable;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch;
import org.apache.hadoop.yarn.server.nodemanager.containermanager.launcher.ContainerLaunch.ShellScriptBuilder;

/**
 * Writes the launch script of a Hadoop 2 job in a Hadoop 3 NodeManager. That one's own script
 * begins without the NodeManager's variables, ends at the first line that fails, and gives a
 * resource only one of its links.
 *
 * <p>A job's names, values and command stand in the same quotes as in Hadoop's script. Everything
 * else is quoted as text.
 */
final class Hadoop2ScriptWriter {
  /** Bash passes on any variable that it starts with, but can set only these. */
  private static final Pattern EXPORTABLE = Pattern.compile("(?!E?UID$)[A-Za-z_]\\w*");

  private static final String CARRIER = "CROSSFADE_VARIABLE_";

  private final Hadoop2NodeManager predecessor;
  private final Map<String, String> inherited;
  private final Optional<ExecHelper> helper;

  /**
   * A writer for one runtime.
   *
   * @param inherited the NodeManager's variables that a job gets, as text
   */
  Hadoop2ScriptWriter(
      Hadoop2NodeManager predecessor, Map<String, String> inherited, Optional<ExecHelper> helper) {
    this.predecessor = predecessor;
    this.inherited = inherited;
    this.helper = helper;
  }

  String write(
      LaunchScript script,
      Map<Path, List<String>> resources,
      Path logDir,
      Function<Path, File[]> directoryReader)
      throws IOException {
    StringBuilder text = new StringBuilder("#!/bin/bash\n");
    String logs = logDir.toUri().getPath();
    text.append(export("PRELAUNCH_OUT", logs + "/prelaunch.out"))
        .append(export("PRELAUNCH_ERR", logs + "/prelaunch.err"))
        .append("exec >\"$PRELAUNCH_OUT\" 2>\"$PRELAUNCH_ERR\"\n");
    List<String> carriers = new ArrayList<>();
    variablesAtStart(script.environment())
        .forEach((name, value) -> text.append(restore(name, value, carriers)));
    int privateBytes = text.toString().getBytes(UTF_8).length;

    text.append(script.preamble());
    ShellScriptBuilder exports = ShellScriptBuilder.create();
    for (String name : ExportOrder.of(script.environment())) {
      exports.env(name, script.environment().get(name));
    }
    text.append(exports).append("set -e\n").append(links(resources, directoryReader));
    text.append("set +e\n");
    if (predecessor.logsDebugInformation) {
      text.append(debugInformation(logs, privateBytes));
    }
    // The setuid container-executor has ignored SIGPIPE since 2.8.5, and its children inherit that.
    boolean resetSigpipe = predecessor.linuxExecutor && predecessor.was27();
    text.append("exec ");
    if (helper.isPresent() && (resetSigpipe || !carriers.isEmpty())) {
      text.append(helper.get().before(carriers, resetSigpipe));
    }
    return text + "/bin/bash -c \"" + String.join(" ", script.command()) + "\"\n";
  }

  /**
   * Hadoop 2 started the script with the NodeManager's variables, and over them the job's, not yet
   * expanded. Those remain if their export fails. Hadoop 3's default executor passes only the
   * job's, and its Linux executor none.
   */
  private Map<String, String> variablesAtStart(Map<String, String> environment) {
    Map<String, String> variables = new TreeMap<>(inherited);
    environment.forEach(
        (name, value) -> {
          if (!predecessor.linuxExecutor) {
            variables.remove(name);
          } else if (!ExportOrder.referencesIn(value).contains(name)) {
            // X=$X:... extends the NodeManager's value instead, as under 2.10's Linux executor.
            variables.put(name, value);
          }
        });
    return variables;
  }

  private String restore(String name, String value, List<String> carriers) {
    if (EXPORTABLE.matcher(name).matches()) {
      return export(name, value);
    }
    if (!helper.isPresent()) {
      String warning = Launcher.MESSAGE_PREFIX + "this node cannot set " + Printable.quote(name);
      return "printf '%s\\n' " + ShellText.quote(warning) + " >&2\n";
    }
    String carrier = CARRIER + carriers.size();
    carriers.add(carrier);
    return export(carrier, name + "=" + value);
  }

  private static String export(String name, String text) {
    return "export " + name + "=" + ShellText.quote(text) + "\n";
  }

  /** A link named {@code *} stands for all entries of a directory, as it has since Hadoop 2.9. */
  private static ShellScriptBuilder links(
      Map<Path, List<String>> resources, Function<Path, File[]> directoryReader)
      throws IOException {
    ShellScriptBuilder links = ShellScriptBuilder.create();
    for (Map.Entry<Path, List<String>> resource : resources.entrySet()) {
      for (String name : resource.getValue()) {
        Path link = new Path(name);
        File[] entries =
            link.getName().equals("*") ? directoryReader.apply(resource.getKey()) : null;
        if (entries == null) {
          links.symlink(resource.getKey(), link);
        } else {
          for (File entry : entries) {
            links.symlink(new Path(entry.toString()), new Path(entry.getName()));
          }
        }
      }
    }
    return links;
  }

  /** More people can read a job's logs than its script, so the copy lacks the script's start. */
  private static String debugInformation(String logs, int privateBytes) throws IOException {
    ShellScriptBuilder listing = ShellScriptBuilder.create();
    try {
      ShellScriptBuilder.class
          .getMethod("listDebugInformation", Path.class)
          .invoke(listing, new Path(logs, "directory.info"));
    } catch (ReflectiveOperationException e) {
      throw new IOException(Launcher.MESSAGE_PREFIX + "cannot write the launch script", e);
    }
    String copy = ShellText.quote(logs + "/" + ContainerLaunch.CONTAINER_SCRIPT);
    return "(umask 137; exec tail -c +" + (privateBytes + 1) + " \"$0\" >" + copy + ")\n" + listing;
  }
}
