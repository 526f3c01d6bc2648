package dev.crossfade.it.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Map.entry;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.apache.hadoop.yarn.client.cli.ApplicationCLI;
import org.apache.hadoop.yarn.client.cli.YarnCLI;

/** Runs the commands of a resource file in this JVM. {@code hdfs.txt} describes the format. */
final class Script {
  private static final Pattern LINE =
      Pattern.compile(
          "(?<fails>! )?(sudo -u (?<user>\\w+) )?(?<command>.+?)"
              + "( \\| grep (?<grep>\\S+))?(?<sort> \\| sort)?");

  /** As Hadoop's shell scripts choose them. */
  private static final Map<String, String> TOOLS =
      Map.ofEntries(
          entry("hadoop fs", "fs.FsShell"),
          entry("hdfs cacheadmin", "hdfs.tools.CacheAdmin"),
          entry("hdfs crypto", "hdfs.tools.CryptoAdmin"),
          entry("hdfs dfsadmin", "hdfs.tools.DFSAdmin"),
          entry("hdfs fsck", "hdfs.tools.DFSck"),
          entry("hdfs groups", "hdfs.tools.GetGroups"),
          entry("hdfs lsSnapshottableDir", "hdfs.tools.snapshot.LsSnapshottableDir"),
          entry("hdfs snapshotDiff", "hdfs.tools.snapshot.SnapshotDiff"),
          entry("hdfs storagepolicies", "hdfs.tools.StoragePolicyAdmin"),
          entry("mapred job", "mapred.JobClient"),
          entry("mapred queue", "mapred.JobQueueClient"),
          entry("yarn application", "yarn.client.cli.ApplicationCLI"),
          entry("yarn applicationattempt", "yarn.client.cli.ApplicationCLI"),
          entry("yarn cluster", "yarn.client.cli.ClusterCLI"),
          entry("yarn container", "yarn.client.cli.ApplicationCLI"),
          entry("yarn logs", "yarn.client.cli.LogsCLI"),
          entry("yarn node", "yarn.client.cli.NodeCLI"),
          entry("yarn queue", "yarn.client.cli.QueueCLI"),
          entry("yarn rmadmin", "yarn.client.cli.RMAdminCLI"));

  private final Transcript transcript;
  private final Configuration conf;
  private final Map<String, String> variables;

  Script(Transcript transcript, Configuration conf, Map<String, String> variables) {
    this.transcript = transcript;
    this.conf = conf;
    this.variables = variables;
  }

  /** Each probe's name is the prefix and its line. */
  void run(String resource, String prefix) throws IOException {
    try (InputStream in = Script.class.getResourceAsStream("/differential/" + resource)) {
      new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .map(LINE::matcher)
          .filter(Matcher::matches)
          .forEach(line -> transcript.add(prefix + line.group(), capture(line)));
    }
  }

  private Outcome capture(Matcher line) {
    List<String> words = List.of(expand(line.group("command")).split(" "));
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    PrintStream realOut = System.out;
    PrintStream realErr = System.err;
    System.setOut(new PrintStream(out, true, UTF_8));
    System.setErr(new PrintStream(err, true, UTF_8));
    String end;
    try {
      String user = line.group("user");
      end = "exit " + (user == null ? execute(words) : Transcript.as(user, () -> execute(words)));
    } catch (Exception e) {
      end = "threw " + e;
    } finally {
      System.setOut(realOut);
      System.setErr(realErr);
    }
    String errors = err.toString(UTF_8).lines().map(text -> "\nstderr: " + text).collect(joining());
    String output = filter(out.toString(UTF_8), line);
    boolean succeeded = end.equals("exit 0") && (line.group("grep") == null || !output.isEmpty());
    return new Outcome(line.group("fails") == null, succeeded, end + output + errors);
  }

  private String expand(String command) {
    return Pattern.compile("\\$\\{(\\w+)}")
        .matcher(command)
        .replaceAll(name -> Matcher.quoteReplacement(variables.get(name.group(1))));
  }

  private static String filter(String output, Matcher line) {
    Stream<String> lines = output.lines();
    if (line.group("grep") != null) {
      lines = lines.filter(Pattern.compile(line.group("grep")).asPredicate());
    }
    if (line.group("sort") != null) {
      lines = lines.sorted();
    }
    return lines.map(text -> "\n" + text).collect(joining());
  }

  /** Does what the tool's {@code main} does, short of ending the JVM. */
  private int execute(List<String> words) throws Exception {
    Configuration own = new Configuration(conf);
    Tool tool = create(TOOLS.get(words.get(0) + " " + words.get(1)), own);
    int firstArgument = tool instanceof ApplicationCLI ? 1 : 2;
    String[] arguments = words.subList(firstArgument, words.size()).toArray(String[]::new);
    if (tool instanceof YarnCLI yarn) {
      yarn.setSysOutPrintStream(System.out);
      yarn.setSysErrPrintStream(System.err);
    }
    return ToolRunner.run(own, tool, arguments);
  }

  /** By name, because some tools are not public and others are not in the client's API jar. */
  private static Tool create(String name, Configuration conf) throws ReflectiveOperationException {
    Class<? extends Tool> type = Class.forName("org.apache.hadoop." + name).asSubclass(Tool.class);
    try {
      Constructor<? extends Tool> plain = type.getConstructor();
      plain.setAccessible(true);
      return plain.newInstance();
    } catch (NoSuchMethodException e) {
      return type.getConstructor(Configuration.class).newInstance(conf);
    }
  }
}
